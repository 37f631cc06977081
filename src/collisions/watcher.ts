import { existsSync } from 'node:fs'
import { join, relative } from 'node:path'
import { type Clock, HOUR, SECOND } from '../base/clock.ts'
import { isInside } from '../base/paths.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import type { FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import type { Notices } from './notices.ts'
import type { Presence } from './presence.ts'
import type { Hint, Scanner, ScanResult, WorktreeState } from './scan/index.ts'

/** A scan waits until changes have stopped for this long, but never longer than the last. */
const SETTLE_MS = { edit: 25, command: 120, longest: 3000 }
/** A commit or a switch made by hand fires no hook. Looking for one reads a few files and starts no process. */
const GLANCE_EVERY = 10 * SECOND

export type Watcher = ReturnType<typeof createWatcher>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  scanner: Scanner
  fileClaims: FileClaims
  commands: Commands
  presence: Presence
  notices: Notices
}

/** Keeps the picture of all worktrees current, off the hooks' path. */
export function createWatcher({ db, log, clock, scanner, fileClaims, commands, presence, notices }: Deps) {
  let hints = new Map<string, Hint>()
  let due: { first: number; at: number } | undefined
  let latest: ScanResult = { worktrees: [], findings: [], problems: [] }
  let lastScan: Promise<unknown> = Promise.resolve()
  let prunedAt = clock()
  let wake = () => {}

  /** Edited files that no scan has looked at yet. */
  let unscanned = new Set<string>()

  /** Of the files just edited, those that look clean only because git ignores them. */
  async function ignoredAmong({ root, dirty }: WorktreeState): Promise<string[]> {
    const clean = [...unscanned].filter(
      (path) => isInside(path, root) && !dirty.some((file) => join(root, file.path) === path),
    )
    const pathspecs = clean.map((path) => `:(literal)${relative(root, path)}`)
    const listed = clean.length ? await scanner.status(root, { pathspecs, ignored: true }).catch(() => []) : []
    return clean.filter((path) => listed.some((file) => file.untracked && isInside(path, join(root, file.path))))
  }

  async function scanNow(everything: boolean): Promise<ScanResult> {
    const occupants = presence.occupants()
    const changed = everything ? new Map([...occupants.keys()].map((root) => [root, 'all' as Hint])) : hints
    hints = new Map()
    due = undefined
    const [askedAt, startedAt] = [clock(), Date.now()]
    const before = latest
    const result = await scanner.scan(
      [...occupants.keys()].filter((root) => existsSync(root)),
      changed,
    )
    const ignored = await Promise.all(result.worktrees.map(ignoredAmong))
    db.transaction(() => {
      fileClaims.markIgnored(ignored.flat())
      unscanned = new Set([...hints.keys()].flatMap((root) => [...unscanned].filter((path) => path.startsWith(root))))
      for (const root of occupants.keys()) {
        if (existsSync(root)) continue
        presence.forget(root)
        fileClaims.end(fileClaims.inRoot(root))
      }
      for (const worktree of result.worktrees) {
        const { root, dirty } = worktree
        // An edit that ended during this scan may not be in it yet.
        const behind = hints.has(root)
        commands.attribute(root, dirty)
        if (!behind) fileClaims.endClean(fileClaims.inRoot(root), root, dirty, askedAt)
        presence.onLook(worktree)
      }
      for (const [root, hint] of changed) if (hint === 'all') commands.accounted(root, startedAt)
      latest = result
      notices.tell(result, occupants)
      if (JSON.stringify(result) !== JSON.stringify(before))
        log.appendMinor('collision.scanned', 'The working sets have changed')
    })
    return result
  }

  /** Brings the picture up to date. With `everything`, git is asked about every worktree, not only the changed ones. */
  function refresh(everything = false): Promise<ScanResult> {
    const scan = lastScan.then(() => scanNow(everything))
    lastScan = scan.catch(() => {})
    return scan
  }

  return {
    refresh,
    latest: () => latest,
    isPending: (path: string) => unscanned.has(path),

    onDue(listener: () => void): void {
      wake = listener
    },

    changed(root: string, hint: Hint): void {
      const earlier = hints.get(root) ?? []
      hints.set(root, hint === 'all' || earlier === 'all' ? 'all' : [...earlier, ...hint])
      for (const path of hint === 'all' ? [] : hint) unscanned.add(path)
      const now = performance.now()
      const first = due?.first ?? now
      if (!due) wake()
      due = {
        first,
        at: Math.min(now + (hint === 'all' ? SETTLE_MS.command : SETTLE_MS.edit), first + SETTLE_MS.longest),
      }
    },

    /** The step for a worker to run. */
    async step(): Promise<number> {
      if (due && due.at > performance.now()) return due.at - performance.now()
      await refresh()
      if (Math.abs(clock() - prunedAt) > HOUR) {
        prunedAt = clock()
        await scanner.prune()
      }
      return due ? 0 : GLANCE_EVERY
    },
  }
}
