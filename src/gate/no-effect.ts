import { gitText } from '../base/git.ts'
import { remoteTip } from '../base/remote.ts'
import { viewPullRequest } from './hosts.ts'
import type { Trace } from './subject.ts'

type Push = Extract<Trace, { push: unknown }>['push']

async function refStood(push: Push, failed: boolean): Promise<boolean> {
  const { root, remote, ref, commit, before, forced } = push
  const tip = await remoteTip(root, remote, ref)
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
