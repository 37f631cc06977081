import { existsSync, rmSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { RostrumError } from '../base/errors.ts'
import { realPath } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { run } from '../base/run.ts'
import { createClient } from './client.ts'

const PATIENCE_MS = 300_000

/** Git runs here, with the caller's own permissions, because a checkout runs the repository's hooks and filters. */
export async function moveToWorktree(given: string | undefined, options: { branch?: string; session?: string }) {
  const { call } = createClient()
  const { session } = options
  const { name, cwd } = await call('worktree.plan', { session })
  const from = (findCheckout(realPath(session ? cwd : process.cwd())) ?? findCheckout(realPath(cwd)))?.root
  if (!from) throw new RostrumError('missing', `${name} is not in a git checkout.`)

  const tryGit = (args: string[], input?: string) =>
    run('git', ['--literal-pathspecs', ...args], { cwd: from, input, timeoutMs: PATIENCE_MS })
  async function git(args: string[], input?: string): Promise<string> {
    const { code, stdout, stderr } = await tryGit(args, input)
    if (code !== 0) throw new RostrumError('failed', `git ${args[0]} failed: ${stderr.trim()}`)
    return stdout
  }
  const hasBranch = async (branch: string) =>
    (await tryGit(['show-ref', '--verify', '-q', `refs/heads/${branch}`])).code === 0

  let suffix = ''
  const beside = () =>
    join(dirname(from), `${name.startsWith(`${basename(from)}-`) ? name : `${basename(from)}-${name}`}${suffix}`)
  for (let n = 2; (!given && existsSync(beside())) || (!options.branch && (await hasBranch(name + suffix))); n++)
    suffix = `-${n}`
  const to = realPath(resolve(given ?? beside()))
  const branch = options.branch ?? name + suffix
  await git(['check-ref-format', '--branch', branch])
  const existing = await hasBranch(branch)
  const head = (await git(['rev-parse', 'HEAD'])).trim()
  // Files carried onto another commit would silently undo what that commit changed in them.
  const carries = !existing || (await git(['rev-parse', `refs/heads/${branch}`])).trim() === head
  await git(['worktree', 'add', ...(existing ? ['--', to, branch] : ['-b', branch, '--', to, head])])

  const { copied, revert } = await call('worktree.move', { session, from, to, carries }, PATIENCE_MS)
  const inHead = new Set((await git(['ls-tree', '-r', '-z', '--name-only', head])).split('\0'))
  const fromInput = ['--pathspec-from-file=-', '--pathspec-file-nul']
  const [tracked, added] = [true, false].map((known) => revert.filter((path) => inHead.has(path) === known)) as [
    string[],
    string[],
  ]
  if (tracked.length)
    await git(['restore', `--source=${head}`, '--staged', '--worktree', ...fromInput], tracked.join('\0'))
  if (added.length) await git(['rm', '-qf', '--cached', '--ignore-unmatch', ...fromInput], added.join('\0'))
  for (const path of added) rmSync(join(from, path), { force: true })
  await call('worktree.moved', { session, from, to, paths: copied })
  return { path: to, branch, moved: revert, copied: copied.filter((path) => !revert.includes(path)) }
}
