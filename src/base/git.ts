import { existsSync, readFileSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { attempt } from './files.ts'
import { type RunOptions, type RunResult, run } from './run.ts'

/** Runs git without its optional locks, and without the programs that a repository's config can name for a read. */
export function git(cwd: string, args: string[], options: RunOptions = {}): Promise<RunResult> {
  return run('git', ['-c', 'core.fsmonitor=false', '-c', 'core.quotePath=false', ...args], {
    ...options,
    cwd,
    env: { ...process.env, GIT_OPTIONAL_LOCKS: '0', GIT_TERMINAL_PROMPT: '0', LC_ALL: 'C', ...options.env },
  })
}

/** Git's trimmed output, or undefined when it failed. */
export async function gitText(cwd: string, args: string[], options?: RunOptions): Promise<string | undefined> {
  const { code, stdout } = await git(cwd, args, options)
  return code === 0 ? stdout.trimEnd() : undefined
}

export interface Checkout {
  /** The top of the worktree. */
  root: string
  /** This worktree's own git folder. */
  gitDir: string
  /** The git folder that all worktrees of the repository share. */
  commonDir: string
}

/** The checkout that holds `path`, found from the files alone: no process is started. */
export function findCheckout(path: string): Checkout | undefined {
  for (let root = resolve(path); ; root = dirname(root)) {
    const gitDir = attempt(() => gitDirAt(root))
    if (gitDir) {
      const pointer = join(gitDir, 'commondir')
      const commonDir = existsSync(pointer) ? resolve(gitDir, readFileSync(pointer, 'utf8').trim()) : gitDir
      return { root, gitDir, commonDir }
    }
    if (root === dirname(root)) return undefined
  }
}

function gitDirAt(root: string): string | undefined {
  const dotGit = join(root, '.git')
  if (!existsSync(dotGit)) return undefined
  const gitDir = statSync(dotGit).isDirectory()
    ? dotGit
    : resolve(root, readFileSync(dotGit, 'utf8').replace('gitdir:', '').trim())
  return existsSync(join(gitDir, 'HEAD')) ? gitDir : undefined
}

/** The branch that is checked out; undefined on a detached head. */
export function currentBranch({ gitDir }: Checkout): string | undefined {
  return /^ref: refs\/heads\/(.+)/.exec(attempt(() => readFileSync(join(gitDir, 'HEAD'), 'utf8')) ?? '')?.[1]
}

/** The name that people know the repository by: the folder of its main worktree. */
export function repositoryName({ commonDir }: Checkout): string {
  return basename(commonDir) === '.git' ? basename(dirname(commonDir)) : basename(commonDir, '.git')
}
