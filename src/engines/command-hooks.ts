import { existsSync, mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import { messageOf } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { type Paths, withTilde } from '../base/paths.ts'
import { type RunResult, run } from '../base/run.ts'
import { oneLine, shellWord } from '../base/text.ts'
import { which } from '../base/which.ts'
import type { Check, Setup, Site } from './engine.ts'
import { type Entry, jsonConfig } from './json-config.ts'
import { skillsIn } from './skills.ts'
import { PROBE_VARIABLE, withoutSessionVariables } from './variables.ts'

/** An engine that takes command hooks from a JSON file, and skills from a folder beside it. */
export interface CommandHooks {
  /** The engine's name, which is also its program's. */
  name: string
  folder(): string
  /** The file that holds the hooks, inside `folder`. */
  file: string
  /** Each event with its matcher; empty for all. */
  events: Record<string, string>
  /** What each hook has besides its command, such as a time-out in the engine's own unit. */
  options: object
  /** The shell that the engine gives a hook's command to. */
  shell: string
  script(paths: Paths): string
  /** Why the engine would not run the hooks although they are in place. */
  obstacle(engine: (...args: string[]) => Promise<RunResult>, script: string): Promise<string | undefined>
  /** What the owner should know after connecting. */
  note: string
}

export const hookScriptIn = ({ engines }: Paths, name: string): string => join(engines, name, 'hook.sh')

export function commandHookSetup(engine: CommandHooks): Setup {
  const { name, folder } = engine
  const file = () => join(folder(), engine.file)
  const skillsFolder = () => join(folder(), 'skills')
  const skills = () => skillsIn(skillsFolder())
  const program = () => which(name, join(folder(), 'bin'))
  const scriptOf = ({ paths }: Site) => hookScriptIn(paths, name)
  const configOf = ({ paths }: Site) =>
    jsonConfig(file(), { receipt: join(paths.engines, `${name}-receipt.json`), backups: paths.backups })

  /** Silent and successful when the script is gone: an engine shows a failed hook, or takes it for a refusal. */
  function commandOf(site: Site): string {
    const script = shellWord(scriptOf(site))
    return `[ -r ${script} ] && . ${script} 2>/dev/null; exit 0`
  }

  const entriesFor = (site: Site): Entry[] =>
    Object.entries(engine.events).map(([event, matcher]) => ({
      path: ['hooks', event],
      value: { ...(matcher && { matcher }), hooks: [{ type: 'command', command: commandOf(site), ...engine.options }] },
      item: true,
    }))

  const describe = (site: Site, entries: Entry[], skillNames: string[]) => [
    ...(entries.length
      ? [
          `${withTilde(file())}: a hook on ${entries.map(({ path }) => path.at(-1)).join(', ')}, which runs ${withTilde(scriptOf(site))}`,
        ]
      : []),
    ...(skillNames.length ? [`${withTilde(skillsFolder())}: the skills ${skillNames.join(', ')}`] : []),
  ]

  const writeScript = (site: Site) => writeWhole(scriptOf(site), engine.script(site.paths), 0o600)

  function configProblem(site: Site): string | undefined {
    try {
      const complete = !configOf(site).missing(entriesFor(site)).length && existsSync(scriptOf(site))
      return complete ? undefined : 'not connected'
    } catch (error) {
      return messageOf(error)
    }
  }

  /** Runs everything in an empty folder, so that no project's settings or hooks take part. */
  async function checkIn(scratch: string, site: Site): Promise<Check[]> {
    const probe = join(scratch, 'probe')
    const options = { cwd: scratch, env: { ...withoutSessionVariables(process.env), [PROBE_VARIABLE]: probe } }
    const runEngine = (...args: string[]) => run(program() ?? name, args, { ...options, timeoutMs: 60_000 })
    const version = program() ? await runEngine('--version') : undefined
    const problem = configProblem(site)
    const checks: Check[] = [
      {
        name: 'program',
        ok: version?.code === 0,
        detail: oneLine(version?.stdout || version?.stderr || `${name} is not on PATH`),
        mend: `Put ${name} on PATH.`,
      },
      {
        name: 'settings',
        ok: !problem,
        detail: problem ?? `${withTilde(file())} has the hooks`,
        mend: 'Run: rostrum up',
      },
    ]
    if (problem || version?.code !== 0) return checks

    const obstacle = await engine.obstacle(runEngine, scriptOf(site))
    await run(engine.shell, ['-c', commandOf(site)], { ...options, input: '{}' })
    const reached = readIfThere(probe)?.includes('"pid"') ?? false
    return checks.concat({
      name: 'hooks',
      ok: reached && !obstacle,
      detail: obstacle ?? `the hooks' command ${reached ? 'reaches' : 'does not reach'} the daemon`,
      mend: obstacle ? 'Switch them on again.' : 'Check that curl is on PATH, then run: rostrum up',
    })
  }

  return {
    isPresent: () => program() !== undefined || existsSync(join(folder(), engine.file)),

    plan: (site) => describe(site, configOf(site).missing(entriesFor(site)), skills().missing(site)),

    async connect(site) {
      const config = configOf(site)
      const entries = entriesFor(site)
      const isNew = config.missing(entries).length > 0
      writeScript(site)
      // An older build's hooks would run beside this one's.
      if (config.added().some((old) => !entries.some((entry) => isDeepStrictEqual(entry, old)))) config.undo()
      config.add(entries)
      skills().install(site)
      return { connected: true, notes: isNew ? [engine.note] : [] }
    },

    refresh(site) {
      if (existsSync(scriptOf(site))) writeScript(site)
    },

    undoPlan: (site) => describe(site, configOf(site).added(), skills().installed()),

    async disconnect(site) {
      configOf(site).undo()
      skills().remove()
      rmSync(join(site.paths.engines, name), { recursive: true, force: true })
    },

    check(site) {
      const scratch = mkdtempSync(join(tmpdir(), 'rostrum-'))
      return checkIn(scratch, site).finally(() => rmSync(scratch, { recursive: true, force: true }))
    },
  }
}
