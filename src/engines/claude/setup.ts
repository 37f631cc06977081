import { existsSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf } from '../../base/errors.ts'
import { readIfThere, writeWhole } from '../../base/files.ts'
import { withTilde } from '../../base/paths.ts'
import { run } from '../../base/run.ts'
import { oneLine } from '../../base/text.ts'
import { which } from '../../base/which.ts'
import type { Check, Setup, Site } from '../engine.ts'
import { describeEntry, type Entry, jsonConfig } from '../json-config.ts'
import { PROBE_VARIABLE, withoutSessionVariables } from '../variables.ts'
import { configFolder } from './folder.ts'
import { installedRoute, marketplaceIn, PLUGIN_ID, writePlugin } from './plugin.ts'

/** Without these, asking the owner a question would first need the owner's permission to ask. */
const AGENT_COMMANDS = ['ask', 'link', 'cards', 'status', 'send']

const settingsFile = () => join(configFolder(), 'settings.json')
const program = () => which('claude', join(configFolder(), 'local'))
const configOf = ({ paths }: Site) =>
  jsonConfig(settingsFile(), { receipt: join(paths.engines, 'claude-receipt.json'), backups: paths.backups })

const entriesFor = (site: Site): Entry[] => [
  {
    path: ['extraKnownMarketplaces', 'rostrum'],
    value: { source: { source: 'directory', path: marketplaceIn(site) } },
  },
  { path: ['enabledPlugins', PLUGIN_ID], value: true },
  ...AGENT_COMMANDS.map(
    (command): Entry => ({ path: ['permissions', 'allow'], value: `Bash(rostrum ${command}:*)`, item: true }),
  ),
]

/** Runs Claude Code in an empty folder, so that no project's settings or hooks take part. */
async function inScratch<T>(
  work: (claude: (...args: string[]) => ReturnType<typeof run>, folder: string) => Promise<T>,
): Promise<T> {
  const folder = mkdtempSync(join(tmpdir(), 'rostrum-'))
  const env = { ...withoutSessionVariables(process.env), [PROBE_VARIABLE]: join(folder, 'probe') }
  try {
    return await work((...args) => run(program() ?? 'claude', args, { cwd: folder, env }), folder)
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

/** Starts Claude Code with no conversation, which asks no model, and sees whether our hook reaches the daemon. */
const reachesDaemon = (argsIn: (folder: string) => string[] = () => []) =>
  inScratch(async (claude, folder) => {
    await claude('--init-only', ...argsIn(folder))
    return readIfThere(join(folder, 'probe'))?.includes('"pid"') ?? false
  })

const modsLoad = (site: Site) =>
  reachesDaemon((folder) => {
    writePlugin(site, 'plugin', folder)
    return ['--setting-sources', '', '--plugin-dir', join(folder, 'rostrum')]
  })

const isInstalled = () =>
  readIfThere(join(configFolder(), 'plugins/installed_plugins.json'))?.includes(`"${PLUGIN_ID}"`) ?? false

/** Claude Code loads none of a settings file that has a comment or a trailing comma. */
function ignoredSettings(): string | undefined {
  try {
    JSON.parse(readIfThere(settingsFile())?.trim() || '{}')
    return undefined
  } catch {
    return `Claude Code ignores the whole of ${withTilde(settingsFile())} while it has a comment or a trailing comma.`
  }
}

/** In a window that is already idle, a bell can only be armed by a change to the settings, so they are saved again. */
async function armOpenWindows(): Promise<void> {
  await sleep(3000)
  writeFileSync(settingsFile(), readIfThere(settingsFile()) ?? '', { flag: 'r+' })
}

export const setup: Setup = {
  isPresent: () => program() !== undefined || existsSync(configFolder()),

  plan(site) {
    const edits = configOf(site)
      .missing(entriesFor(site))
      .map((entry) => `${withTilde(settingsFile())}: ${describeEntry(entry)}`)
    const installs = program() && !isInstalled() && !ignoredSettings()
    return [
      ...edits,
      ...(installs
        ? [`${withTilde(configFolder())}/plugins: install ${PLUGIN_ID}, so that open windows connect with no restart`]
        : []),
    ]
  },

  async connect(site) {
    const route = program() && (await modsLoad(site)) ? 'plugin' : 'hooks'
    writePlugin(site, route)
    configOf(site).add(entriesFor(site))
    const ignored = ignoredSettings()
    if (ignored)
      return { connected: false, notes: [`${ignored} Yours are kept: take them out and run rostrum up again.`] }
    if (!program())
      return {
        connected: true,
        notes: ['claude is not on PATH, so windows that are open now connect when they restart.'],
      }

    const notes = route === 'hooks' ? ['Mods do not load in this Claude Code, so command hooks stand in.'] : []
    if (isInstalled()) return { connected: true, notes }
    const failed = await inScratch(async (claude) => {
      const added = await claude('plugin', 'marketplace', 'add', marketplaceIn(site))
      const installed = added.code === 0 ? await claude('plugin', 'install', PLUGIN_ID) : added
      return installed.code === 0 ? undefined : oneLine(installed.stderr || installed.stdout)
    })
    if (failed !== undefined)
      notes.push(`Windows that are open now connect when they restart, because Claude Code said: ${failed}`)
    else if (route === 'hooks') await armOpenWindows()
    return { connected: true, notes }
  },

  refresh(site) {
    const route = installedRoute(site)
    if (route) writePlugin(site, route)
  },

  undoPlan: (site) => [
    ...configOf(site)
      .added()
      .map((entry) => `${withTilde(settingsFile())}: ${describeEntry(entry)}`),
    ...(isInstalled() ? [`${withTilde(configFolder())}/plugins: the plugin ${PLUGIN_ID}`] : []),
  ],

  async disconnect(site) {
    configOf(site).undo()
    if (program() && isInstalled()) {
      // Claude Code's own removal rewrites the settings, which by now hold nothing of ours.
      const settings = readIfThere(settingsFile())
      await inScratch(async (claude) => {
        await claude('plugin', 'uninstall', PLUGIN_ID)
        await claude('plugin', 'marketplace', 'remove', 'rostrum')
      })
      if (settings === undefined) rmSync(settingsFile(), { force: true })
      else writeWhole(settingsFile(), settings)
    }
    rmSync(join(configFolder(), 'plugins/cache/rostrum'), { recursive: true, force: true })
  },

  async check(site) {
    const checks: Check[] = []
    const passes = (name: string, ok: boolean, detail: string, mend: string) =>
      checks.push({ name, ok, detail, mend }) && ok

    const version = program() ? await inScratch((claude) => claude('--version')) : undefined
    passes(
      'program',
      version?.code === 0,
      oneLine(version?.stdout || version?.stderr || 'claude is not on PATH'),
      'Put claude on PATH.',
    )
    try {
      const missing = configOf(site).missing(entriesFor(site)).length > 0 || !installedRoute(site)
      const ignored = ignoredSettings()
      const detail = ignored ?? (missing ? 'not connected' : `${withTilde(settingsFile())} enables the plugin`)
      if (
        !passes('settings', !ignored && !missing, detail, `${ignored ? 'Take them out, then run' : 'Run'}: rostrum up`)
      )
        return checks
    } catch (error) {
      return [
        ...checks,
        { name: 'settings', ok: false, detail: messageOf(error), mend: 'Mend it, then run: rostrum up' },
      ]
    }
    if (version?.code !== 0) return checks
    const by = installedRoute(site) === 'plugin' ? 'the mod' : 'command hooks'
    const reached = await reachesDaemon()
    const mend =
      'Run rostrum up, which picks the route that works. Check that disableAllHooks is not set, and that curl is on PATH.'
    passes('hooks', reached, `a new session ${reached ? 'reaches' : 'does not reach'} the daemon through ${by}`, mend)
    return checks
  },
}
