import { SECOND } from '../base/clock.ts'
import { currentBranch, findCheckout } from '../base/git.ts'
import { viewPullRequest } from '../gate/hosts.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import type { FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import type { Handovers } from './handovers.ts'
import type { Ports } from './ports.ts'
import type { Presence } from './presence.ts'
import type { StashOwners } from './stash-owners.ts'
import type { Waits } from './waits.ts'
import type { Watcher } from './watcher.ts'

/** A server takes a moment to start listening. */
const PORTS_AFTER = 3 * SECOND
const CHANGES_PULL_REQUESTS = /\b(gh\s+pr|glab\s+mr)\s+(create|merge|close|reopen|checkout)\b|\bgit\b.{0,80}\bpush\b/

export type Tracker = ReturnType<typeof createTracker>

interface Deps {
  db: Database
  log: Log
  fileClaims: FileClaims
  commands: Commands
  presence: Presence
  stashOwners: StashOwners
  waits: Waits
  watcher: Watcher
  ports: Ports
  handovers: Handovers
}

/** Keeps each session's working set up with what its calls did. */
export function createTracker({
  db,
  log,
  fileClaims,
  commands,
  presence,
  stashOwners,
  waits,
  watcher,
  ports,
  handovers,
}: Deps) {
  const pullRequests = new Map<string, { branch: string; url: string }>()
  let portsTimer: NodeJS.Timeout | undefined

  async function findPullRequest(root: string): Promise<void> {
    const checkout = findCheckout(root)
    const branch = checkout && currentBranch(checkout)
    const repository = watcher.latest().worktrees.find((worktree) => worktree.root === root)?.repository ?? ''
    if (!branch || !/^[\w.-]+\//.test(repository)) return
    const found = await viewPullRequest(repository.includes('gitlab') ? 'gitlab' : 'github', repository, branch)
    if (found?.waiting) pullRequests.set(root, { branch, url: found.url })
    else pullRequests.delete(root)
    log.appendMinor('collision.scanned', 'A pull request has changed')
  }

  /** A call has ended; with none named, the whole turn has. */
  function settle(session: Session, call?: Call): void {
    for (const { root, path } of fileClaims.settle(session, call)) if (root) watcher.changed(root, [path])
    stashOwners.end(session, call)
    const roots = commands.end(session, call)
    for (const root of roots) watcher.changed(root, 'all')
    if (call?.tool.kind !== 'shell' || !roots.length) return
    if (CHANGES_PULL_REQUESTS.test(call.tool.command.slice(0, 10_000)))
      for (const root of roots) findPullRequest(root).catch(() => {})
    clearTimeout(portsTimer)
    portsTimer = setTimeout(() => ports.refresh().catch(() => {}), PORTS_AFTER).unref()
  }

  return {
    afterCall: settle,

    afterTurn(session: Session): void {
      settle(session)
      db.afterCommit(() => void handovers.verify(session).catch(() => {}))
    },

    /** Its changes stay on disk, and belong to nobody. */
    gone(session: Session): void {
      if (handovers.takerFrom(session)) handovers.cancel(session)
      commands.forget(session)
      waits.cancel(session)
      presence.leave(session)
      fileClaims.end(fileClaims.of(session))
    },

    pullRequestOf(root: string, branch?: string): string | undefined {
      const known = pullRequests.get(root)
      return known?.branch === branch ? known?.url : undefined
    },

    /** What only time brings about. */
    review(): void {
      fileClaims.expire(handovers.runners())
      waits.review()
    },
  }
}
