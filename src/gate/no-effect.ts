import { resolve } from 'node:path'
import { gitText } from '../base/git.ts'
import { viewPullRequest } from './hosts.ts'
import type { Trace } from './subject.ts'

type Push = Extract<Trace, { push: unknown }>['push']

/** The remote's own word for a ref: '' if it has none. Asked from outside the repository, whose config may name programs. */
async function remoteTip({ root, remote, ref }: Push): Promise<string | undefined> {
  const url = (await gitText(root, ['remote', 'get-url', '--push', '--', remote])) ?? remote
  const address = url.includes(':') ? url : resolve(root, url)
  const listing = await gitText('/', ['-c', 'protocol.ext.allow=never', 'ls-remote', '--', address, ref, `${ref}^{}`], {
    timeoutMs: 10_000,
  })
  return listing?.split('\n').at(-1)?.split('\t')[0]
}

async function refStood(push: Push, failed: boolean): Promise<boolean> {
  const { root, remote, ref, commit, before, forced } = push
  const tip = await remoteTip(push)
  // A push that lands also moves the tracking ref, which is the evidence left when the remote is out of reach.
  if (tip === undefined)
    return (
      failed &&
      before !== undefined &&
      before ===
        (await gitText(root, ['rev-parse', '-q', '--verify', ref.replace('refs/heads', `refs/remotes/${remote}`)]))
    )
  if (!commit) return tip !== '' && (before === undefined || tip === before)
  if (tip === commit) return false
  return tip === (before ?? '') || (!forced && failed)
}

/** True only on evidence that the action left no mark: the ref did not move, the pull request is still open. */
export async function hadNoEffect(trace: Trace, failed: boolean): Promise<boolean> {
  if ('push' in trace) return refStood(trace.push, failed)
  const { host, repo, number } = trace.merge
  return (await viewPullRequest(host, repo, number))?.waiting ?? false
}
