import type { Clock } from '../base/clock.ts'
import { MINUTE } from '../base/clock.ts'
import { realPath } from '../base/files.ts'
import { currentBranch, findCheckout } from '../base/git.ts'
import { withTilde } from '../base/paths.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'
import type { Commands } from './commands.ts'
import { rootOf } from './intents.ts'
import type { WorktreeState } from './scan/index.ts'

/** `branch` and `head` are where the session believes HEAD to be. `surprised` is the branch that was taken from under it. */
type Row = {
  session: number
  root: string
  branch: string | null
  head: string | null
  surprised: string | null
  workedAt: number
}

const branchAt = (root: string) => {
  const checkout = findCheckout(root)
  return (checkout && currentBranch(checkout)) ?? null
}
const place = (branch?: string | null, head?: string | null) =>
  `${branch ?? 'a detached head'}${head ? ` (${head.slice(0, 7)})` : ''}`

export type Presence = ReturnType<typeof createPresence>

interface Deps {
  db: Database
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  commands: Commands
}

/** Which worktrees each session works in, and whether their HEAD has moved without it. */
export function createPresence({ db, clock, registry, mailbox, commands }: Deps) {
  migrate(db, 'presence', [
    `CREATE TABLE presence (session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, root TEXT NOT NULL, branch TEXT,
       head TEXT, surprised TEXT, workedAt INTEGER NOT NULL, PRIMARY KEY (session, root));
     CREATE INDEX presence_root ON presence (root)`,
  ])
  const rowOf = ({ key }: Session, root: string) =>
    db.get<Row>('SELECT * FROM presence WHERE session = ? AND root = ?', key, root)
  const rowsIn = (root: string) => db.all<Row>('SELECT * FROM presence WHERE root = ?', root)
  const movedIt = (session: number, root: string) =>
    commands.within(root).some((span) => span.session === session && span.movesHead)

  /** The worktrees in play, each with its sessions: those that have changed something there, and those that sit there. */
  function occupants(): Map<string, Session[]> {
    const rows = db.all<Row>('SELECT * FROM presence')
    const roots = new Map<string, Session[]>()
    for (const session of registry.live()) {
      const home = session.cwd ? rootOf(realPath(session.cwd)) : undefined
      const worked = rows.flatMap((row) => (row.session === session.key ? row.root : []))
      for (const root of new Set([...(home ? [home] : []), ...worked]))
        roots.set(root, [...(roots.get(root) ?? []), session])
    }
    return roots
  }

  return {
    occupants,
    /** The sessions that have changed something in `root`. */
    workers: (root: string) => rowsIn(root).map(({ session }) => registry.get(session)),

    worked(session: Session, root: string): void {
      const row = rowOf(session, root)
      if (!row) db.insert('presence', { session: session.key, root, branch: branchAt(root), workedAt: clock() })
      else if (clock() - row.workedAt > MINUTE)
        db.run('UPDATE presence SET workedAt = ? WHERE session = ? AND root = ?', clock(), session.key, root)
    },

    leave: ({ key }: Session, root: string | null = null) =>
      void db.run('DELETE FROM presence WHERE session = ? AND root = coalesce(?, root)', key, root),
    forget: (root: string) => void db.run('DELETE FROM presence WHERE root = ?', root),

    /** Tells each session that did not move HEAD itself. */
    onLook({ root, branch = undefined, head = undefined, operation }: WorktreeState): void {
      for (const row of operation ? [] : rowsIn(root)) {
        const switched = row.branch !== (branch ?? null)
        if (!switched && row.head === (head ?? null)) continue
        const foreign = !movedIt(row.session, root) && (switched || row.head !== null)
        const surprised = foreign && switched ? (row.surprised ?? place(row.branch)) : row.surprised
        db.run(
          'UPDATE presence SET branch = ?, head = ?, surprised = ? WHERE session = ? AND root = ?',
          branch ?? null,
          head ?? null,
          surprised === branch || !foreign ? null : surprised,
          row.session,
          root,
        )
        if (!foreign) continue
        const text = `HEAD in ${withTilde(root)} has moved without you, from ${place(row.branch, row.head)} to ${place(branch, head)}.${switched ? ' Check the branch before you commit.' : ''}`
        mailbox.post(registry.get(row.session), { kind: 'notice', topic: `head ${root}`, text })
      }
    },

    /** Once: the branch that the session thinks it is on, and the one that it is on, if somebody else changed that. */
    surprise(session: Session, root: string): { was: string; now: string } | undefined {
      const row = rowOf(session, root)
      const now = branchAt(root)
      const unseen = row && row.branch !== now && now !== null && !movedIt(session.key, root)
      const was = row?.surprised ?? (unseen ? place(row.branch) : undefined)
      if (was === undefined) return undefined
      db.run(
        'UPDATE presence SET branch = ?, head = NULL, surprised = NULL WHERE session = ? AND root = ?',
        now,
        session.key,
        root,
      )
      mailbox.withdraw(session, `head ${root}`)
      return { was, now: place(now) }
    },
  }
}
