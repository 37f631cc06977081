import { existsSync, rmSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../../base/errors.ts'
import { readIfThere, writeWhole } from '../../base/files.ts'
import { withTilde } from '../../base/paths.ts'
import { which } from '../../base/which.ts'
import type { Setup, Site } from '../engine.ts'
import { hookScript } from '../hook-scripts.ts'
import { describeEntry, type Entry, jsonConfig } from '../json-config.ts'
import { skillsIn } from '../skills.ts'
import { joinShared, withAppServer } from './app-server.ts'
import { checkLinks } from './check.ts'
import { configFile, configFolder, hooksFile } from './folder.ts'
import { areTrusted, commandFor, EVENTS, hookEntries, listOurHooks, scriptIn } from './hooks.ts'
import { tomlDocument } from './toml-document.ts'
import { closeGaps, isTrustRecorded, placesOfOurs, trustEntries } from './trust.ts'

const MCP_SERVER = ['mcp_servers', 'rostrum']

const skillsFolder = () => join(configFolder(), 'skills')
const skills = () => skillsIn(skillsFolder())
const keeping = ({ paths }: Site, name: string) => ({
  receipt: join(paths.engines, `codex-${name}-receipt.json`),
  backups: paths.backups,
})
const hooksOf = (site: Site) => jsonConfig(hooksFile(), keeping(site, 'hooks'))
const configOf = (site: Site) => jsonConfig(configFile(), keeping(site, 'config'), tomlDocument)
const writeScript = (site: Site) => writeWhole(scriptIn(site), hookScript(site.paths, 'codex'), 0o600)

/** A server of this name that is there already may have the owner's own settings, so it stays as it is. */
function missingServer({ paths }: Site): Entry[] {
  if (tomlDocument(configFile(), readIfThere(configFile())).get(MCP_SERVER)) return []
  // Without the approval mode, asking the owner a question would first need the owner's permission to ask.
  return [
    { path: MCP_SERVER, value: { command: paths.launcher, args: ['mcp'], default_tools_approval_mode: 'approve' } },
  ]
}

const lineFor = (file: string, changes: unknown[], what: string) =>
  changes.length ? [`${withTilde(file)}: ${what}`] : []
const eventsOf = (entries: Entry[]) => entries.map(({ path }) => path[1]).join(', ')

function plan(site: Site): string[] {
  const hooks = hooksOf(site).missing(hookEntries(site))
  const lacking = skills().missing(site)
  return [
    ...lineFor(hooksFile(), hooks, `on ${eventsOf(hooks)}, run: ${commandFor(site)}`),
    ...(hooks.length || !isTrustRecorded(site)
      ? [`${withTilde(configFile())}: trust those ${EVENTS.length} hooks of Rostrum's and no others (hooks.state)`]
      : []),
    ...missingServer(site).map((entry) => `${withTilde(configFile())}: ${describeEntry(entry)}`),
    ...lineFor(skillsFolder(), lacking, `add ${lacking.join(', ')}`),
  ]
}

function removeEntries(site: Site): void {
  const places = hooksOf(site).added().length ? placesOfOurs(site) : undefined
  configOf(site).undo()
  hooksOf(site).undo()
  if (places) closeGaps(places)
}

/** Has the open windows take up the config as it is now. */
async function reloadOpenWindows(): Promise<void> {
  const server = await joinShared()
  try {
    await server?.call('config/batchWrite', { edits: [], reloadUserConfig: true })
    await server?.call('config/mcpServer/reload')
  } finally {
    server?.close()
  }
}

export const setup: Setup = {
  isPresent: () => which('codex') !== undefined || existsSync(configFolder()),
  plan,

  async connect(site) {
    const changes = plan(site).length > 0
    const wanted = hookEntries(site)
    writeScript(site)
    if (
      hooksOf(site)
        .added()
        .some((entry) => !wanted.some((other) => isDeepStrictEqual(entry, other)))
    )
      removeEntries(site)
    hooksOf(site).add(wanted)
    configOf(site).add(missingServer(site))
    skills().install(site)
    try {
      const trusted = await withAppServer(async (server) => {
        // Trust is the owner's to give, and they were asked only if the plan listed something.
        if (changes) configOf(site).add(trustEntries(await listOurHooks(server, site)))
        return areTrusted(await listOurHooks(server, site))
      })
      if (changes) await reloadOpenWindows()
      if (!trusted)
        return {
          connected: false,
          notes: ["Codex does not run all of Rostrum's hooks. Review them there with /hooks."],
        }
      return { connected: true, notes: changes ? ['A window opened with --no-daemon connects when it restarts.'] : [] }
    } catch (error) {
      return {
        connected: false,
        notes: [`${messageOf(error)}. Codex asks you to review the hooks when it next starts.`],
      }
    }
  },

  refresh(site) {
    if (!existsSync(scriptIn(site))) return
    writeScript(site)
    if (skills().installed().length) skills().install(site)
  },

  undoPlan(site) {
    const hooks = hooksOf(site).added()
    const installed = skills().installed()
    const entries = configOf(site).added()
    const isTrust = ({ path }: Entry) => path[0] === 'hooks'
    return [
      ...lineFor(hooksFile(), hooks, `Rostrum's hooks on ${eventsOf(hooks)}`),
      ...lineFor(configFile(), entries.filter(isTrust), 'the trust of those hooks'),
      ...entries
        .filter((entry) => !isTrust(entry))
        .map((entry) => `${withTilde(configFile())}: ${describeEntry(entry)}`),
      ...lineFor(skillsFolder(), installed, installed.join(', ')),
    ]
  },

  async disconnect(site) {
    const connected = setup.undoPlan(site).length > 0
    removeEntries(site)
    skills().remove()
    rmSync(dirname(scriptIn(site)), { recursive: true, force: true })
    if (connected) await reloadOpenWindows().catch(() => {})
  },

  check: (site) => checkLinks(site, () => plan(site)),
}
