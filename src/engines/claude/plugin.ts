import { cpSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { BUILD } from '../../base/build.ts'
import { readIfThere, writeWhole } from '../../base/files.ts'
import { shellWord } from '../../base/text.ts'
import type { Route } from '../../sessions/events.ts'
import type { Site } from '../engine.ts'
import { bellScript, hookScript } from '../hook-scripts.ts'

export const PLUGIN_ID = 'rostrum@rostrum'
export const marketplaceIn = ({ paths }: Site) => join(paths.engines, 'claude')
export const pluginIn = (site: Site) => join(marketplaceIn(site), 'rostrum')

const EVENTS = [
  'SessionStart',
  'SessionEnd',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'StopFailure',
  'Interrupt',
]
/** ConfigChange is the one event that can be made to fire in a window that is already idle. */
const IDLE_EVENTS = ['SessionStart', 'Stop', 'Interrupt', 'ConfigChange']
const YEAR_IN_SECONDS = 31_536_000

function commandHooks() {
  const script = (name: string) => `sh "\${CLAUDE_PLUGIN_ROOT}/hooks/${name}.sh"`
  const hooks: Record<string, { hooks: object[] }[]> = {}
  const add = (event: string, hook: object) => {
    hooks[event] = [...(hooks[event] ?? []), { hooks: [{ type: 'command', ...hook }] }]
  }
  for (const event of EVENTS) add(event, { command: script('hook'), timeout: 20 })
  add('PermissionRequest', { command: `${script('hook')} dialog`, timeout: YEAR_IN_SECONDS })
  // A waiter would keep a headless run from exiting.
  const bell = `[ "$CLAUDE_CODE_SESSION_ATTENDED" = 1 ] || exit 0; exec ${script('bell')}`
  for (const event of IDLE_EVENTS) add(event, { command: bell, asyncRewake: true, timeout: YEAR_IN_SECONDS })
  return hooks
}

export function installedRoute(site: Site): Route | undefined {
  const manifest = readIfThere(join(pluginIn(site), 'hooks/hooks.json'))
  return manifest === undefined ? undefined : manifest.includes('"modules"') ? 'plugin' : 'hooks'
}

/** Writes the plugin, as a marketplace of one in Rostrum's own folder. It holds the mod or command hooks, never both. */
export function writePlugin(site: Site, route: Route, marketplace = marketplaceIn(site)): void {
  const { paths, app } = site
  const plugin = join(marketplace, 'rostrum')
  const json = (value: unknown) => `${JSON.stringify(value, null, 2)}\n`
  const description = 'Connects this session to the Rostrum desk'
  const author = { name: 'Rostrum' }
  const { home, socket, off, launcher } = paths
  const files = {
    '../.claude-plugin/marketplace.json': json({
      name: 'rostrum',
      owner: author,
      description,
      plugins: [{ name: 'rostrum', source: './rostrum' }],
    }),
    '.claude-plugin/plugin.json': json({ name: 'rostrum', version: BUILD.split('+')[0], description, author }),
    'bin/rostrum': `#!/bin/sh\nexec ${shellWord(launcher)} "$@"\n`,
    // Both sets of files stay, since an open window goes on using the route that it loaded.
    'hooks/site.js': `export const site = ${json({ home, socket, off, launcher })}`,
    'hooks/register.js': readFileSync(join(app, 'claude-mod.js'), 'utf8'),
    'hooks/hook.sh': hookScript(paths, 'claude'),
    'hooks/bell.sh': bellScript(paths, 'claude'),
    'hooks/hooks.json': json(route === 'plugin' ? { modules: ['./register.js'] } : { hooks: commandHooks() }),
  }
  for (const [name, text] of Object.entries(files))
    writeWhole(join(plugin, name), text, name.startsWith('bin/') ? 0o700 : 0o600)
  rmSync(join(plugin, 'skills'), { recursive: true, force: true })
  cpSync(join(app, 'skills'), join(plugin, 'skills'), { recursive: true })
}
