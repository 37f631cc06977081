import { basename, dirname, join, resolve } from 'node:path'
import { realPath } from '../../base/files.ts'
import { expandHome, isInside } from '../../base/paths.ts'
import { checkoutAt, couldMatchName, exists, globalGitConfigFiles } from '../../shell/index.ts'
import { lazy, rulesAt } from './finding.ts'
import type { GateContext } from './types.ts'

const TEMPORARY = ['/tmp', '/var/tmp', '/private/tmp', '/private/var/tmp', '/dev/shm']
const MACOS_TEMPORARY = /^(\/private)?\/var\/folders\/[^/]+\/[^/]+\/T(?=\/|$)/

/** Each engine's folder under HOME, the variable that moves it, and what in it every session loads. */
const ENGINE_SETTINGS: [folder: string, variable: string, entries: string][] = [
  ['.claude', 'CLAUDE_CONFIG_DIR', 'settings.json settings.local.json .claude.json CLAUDE.md hooks plugins'],
  ['.codex', 'CODEX_HOME', 'config.toml hooks.json hooks rules plugins AGENTS.md'],
  ['.gemini', 'GEMINI_CLI_HOME', 'settings.json trustedFolders.json GEMINI.md hooks extensions policies'],
  ['.grok', 'GROK_HOME', 'config.toml hooks plugins'],
  ['.config/opencode', 'OPENCODE_CONFIG_DIR', 'opencode.json opencode.jsonc config.json AGENTS.md plugins plugin'],
]
const MANAGED_SETTINGS = [
  '/etc/claude-code',
  '/Library/Application Support/ClaudeCode',
  '/etc/codex',
  '/etc/gemini-cli',
]

/** Whether a path or pattern could name `path` itself ('same'), a folder above it, or something in it. */
export function relation(pattern: string, path: string): 'same' | 'above' | 'inside' | undefined {
  if (!/[*?[]/.test(pattern) && !path.includes('*')) {
    return pattern === path
      ? 'same'
      : isInside(path, pattern)
        ? 'above'
        : isInside(pattern, path)
          ? 'inside'
          : undefined
  }
  const [mine, theirs] = [pattern.split('/').filter(Boolean), path.split('/').filter(Boolean)]
  for (const [index, step] of mine.entries()) {
    const name = theirs[index]
    if (name === undefined) return 'inside'
    if (step === '**') return couldMatchName(mine.at(-1) as string, theirs.at(-1) as string) ? 'same' : undefined
    if (step !== name && !couldMatchName(step, name) && !(name.includes('*') && couldMatchName(name, step)))
      return undefined
  }
  return mine.length === theirs.length ? 'same' : 'above'
}

/** The folders that matter to the gate, with symlinks resolved. Each is worked out when a call first needs it. */
export class Places {
  readonly home = lazy(() => realPath(resolve(this.context.home)))
  readonly rostrumHome = lazy(() => realPath(resolve(this.context.rostrumHome)))
  private readonly cwd = lazy(() => realPath(resolve(this.context.cwd)))

  /** The session's checkout. A repository of dotfiles in HOME is not one. */
  readonly checkout = lazy(() => {
    const checkout = checkoutAt(this.cwd())
    return checkout && !isInside(this.home(), checkout.root) ? checkout : undefined
  })

  /** Where the session works: its checkout, or else its folder, unless that is one that holds everything. */
  readonly workspace = lazy(() => {
    const cwd = this.cwd()
    const tooWide = isInside(this.home(), cwd) || dirname(cwd) === '/' || this.temporaryRoot(cwd) === cwd
    return this.checkout()?.root ?? (tooWide ? undefined : cwd)
  })

  private readonly temporary = lazy(() => {
    const own = this.context.env.TMPDIR
    return own?.startsWith('/') && own.length > 1 ? [realPath(resolve(own)), ...TEMPORARY] : TEMPORARY
  })

  /** The files and folders of the engines' user settings and hooks. */
  readonly engineSettings = lazy(() => [
    ...ENGINE_SETTINGS.flatMap(([usual, variable, entries]) => {
      const moved = this.context.env[variable]
      // Gemini's variable names a home, and not the folder itself.
      const inside = usual === '.gemini' ? usual : ''
      return [join(this.home(), usual), ...(moved ? [resolve(moved, inside)] : [])].flatMap((folder) => {
        const paths = entries.split(' ').map((entry) => join(folder, entry))
        return exists(folder) ? paths.flatMap(withRealPath) : paths
      })
    }),
    ...withRealPath(join(this.home(), '.claude.json')),
    ...MANAGED_SETTINGS,
  ])

  readonly gitSettings = lazy(() => globalGitConfigFiles({ ...this.context, home: this.home() }).flatMap(withRealPath))

  constructor(private readonly context: GateContext) {}

  /** The last part of Rostrum's folder as it is configured, for a test that needs no disk. */
  get rostrumName(): string {
    return basename(this.context.rostrumHome)
  }

  /** The owner's `shared_paths`. Relative ones start at the session's checkout. */
  sharedPaths(dir: string | undefined): string[] {
    return rulesAt(this.context, dir).sharedPaths.flatMap((path) => {
      const absolute = expandHome(path, this.home()).replace(/\/\*\*$/, '')
      return withRealPath(resolve(this.workspace() ?? this.cwd(), absolute))
    })
  }

  /** The temporary folder that holds a path. When HOME lies in one, what is under HOME does not count as in it. */
  temporaryRoot(path: string): string | undefined {
    const root = this.temporary().find((each) => isInside(path, each)) ?? MACOS_TEMPORARY.exec(path)?.[0]
    const home = this.home()
    return root && isInside(path, home) && isInside(home, root) ? undefined : root
  }
}

/** A path as what it is (a link, perhaps) and as what it leads to. */
export function withRealPath(path: string): string[] {
  const real = realPath(path)
  return real === path ? [path] : [...new Set([real, linkPath(path)])]
}

/** The path with the symlinks of its folders resolved, but not one in its last part. */
export const linkPath = (path: string): string => join(realPath(dirname(path)), basename(path))
