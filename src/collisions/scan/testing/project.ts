import { execFileSync } from 'node:child_process'
import { dirname, join } from 'node:path'
import { createScanner } from '../scanner.ts'
import type { Finding, Hint } from '../types.ts'

/** Thirty distinct lines, with those in `changes` (counted from 1) replaced. */
export const text = (changes: Record<number, string> = {}) =>
  Array.from({ length: 30 }, (_, at) => `${changes[at + 1] ?? `line ${at + 1}`}\n`).join('')

export const summary = (findings: Finding[]) =>
  findings.map(({ kind, sides, paths }) => `${kind} ${sides.map(({ branch }) => branch).join('+')} ${paths.join(',')}`)

/** Adds the worktrees `a` and `b` beside a repository, and a scanner that looks at them afresh. */
export function project(main: string) {
  const git = (cwd: string, ...args: string[]) => execFileSync('git', args, { cwd, stdio: 'pipe' })
  const worktree = (name: string) => {
    git(main, 'worktree', 'add', '-q', join(dirname(main), name))
    return join(dirname(main), name)
  }
  const commit = (root: string) => {
    git(root, 'add', '-A')
    git(root, 'commit', '-qm', 'Work')
  }
  const [a, b] = [worktree('a'), worktree('b')]
  const storeDir = `${dirname(main)}-store`
  const scanner = createScanner({ storeDir })
  const scan = (roots = [a, b]) => scanner.scan(roots, new Map<string, Hint>(roots.map((root) => [root, 'all'])))
  const found = async (roots?: string[]) => {
    const { findings, problems } = await scan(roots)
    return [...summary(findings), ...problems.map(({ what }) => what)]
  }
  return { main, a, b, worktree, commit, storeDir, scanner, scan, found }
}
