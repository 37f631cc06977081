import { existsSync, readFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { pathToFileURL } from 'node:url'
import { readIfThere, writeWhole } from '../../base/files.ts'
import type { Site } from '../engine.ts'
import type { Places } from './plugin/api.ts'

/** On the first line of each file of ours. One of the same name without it is the owner's, and is never touched. */
const MARK = 'Written by Rostrum; `rostrum uninstall` removes it.'

export interface OwnFile {
  path: string
  text: string
  purpose: string
}

const globalFolder = () => resolve(process.env.XDG_CONFIG_HOME || join(homedir(), '.config'), 'opencode')
export const configFolder = (): string => resolve(process.env.OPENCODE_CONFIG_DIR || globalFolder())
/** Where OpenCode's own installer puts it. It counts as one more config folder. */
export const installFolder = (): string => join(homedir(), '.opencode')

export const isOurs = (path: string): boolean => readIfThere(path)?.split('\n', 1)[0]?.endsWith(MARK) ?? false

export const pluginIn = ({ paths }: Site) => join(paths.engines, 'opencode/plugin.mjs')

export const writePlugin = (site: Site): void =>
  writeWhole(pluginIn(site), readFileSync(join(site.app, 'opencode-plugin.mjs'), 'utf8'), 0o600)

/** Stays the same through upgrades, and loads nothing, silently, once Rostrum's folder is gone. */
export function loaderFor(site: Site): OwnFile {
  const { home, socket, off, launcher } = site.paths
  const places: Places = { home, socket, off, launcher }
  return {
    path: join(configFolder(), 'plugins/rostrum.js'),
    purpose: 'a plugin that connects each session',
    text: `// ${MARK}
const plugin = ${JSON.stringify(pathToFileURL(pluginIn(site)).href)}
const places = ${JSON.stringify(places, null, 2)}
export const Rostrum = (input) => import(plugin).then(({ start }) => start(input, places)).catch(() => ({}))
`,
  }
}

const isInPackage = (folder: string): boolean =>
  ['package.json', 'node_modules'].some((name) => existsSync(join(folder, name))) ||
  (folder !== dirname(folder) && isInPackage(dirname(folder)))

/**
 * OpenCode installs its SDK from npm into each config folder that lacks it: in the background while it has no plugin,
 * but before it starts once it has one. Offline, npm's retries make that 70 seconds at every start. Pretending that the
 * SDK is there would break the owner's own tools later, so the install is only told to give up quickly.
 */
export const impatientInstalls = (): OwnFile[] =>
  [...new Set([configFolder(), globalFolder(), ...[installFolder()].filter(existsSync)])]
    .filter((folder) => !existsSync(join(folder, 'node_modules/@opencode-ai/plugin')))
    .flatMap((folder) => [
      {
        path: join(folder, '.npmrc'),
        purpose: 'no retries, so that a plugin does not make OpenCode wait for npm when it is offline',
        text: `# ${MARK}\nfetch-retries=0\nfetch-timeout=5000\n`,
      },
      ...(isInPackage(dirname(folder))
        ? [
            {
              path: join(folder, 'node_modules/.rostrum'),
              purpose: 'has npm read that .npmrc, not that of a folder above',
              text: `${MARK}\n`,
            },
          ]
        : []),
    ])
