import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'
import type { Scanner, Stash } from './scan/index.ts'

export type OwnedStash = Stash & { session?: number }
export type StashOwners = ReturnType<typeof createStashOwners>

/** Who made each stash entry. All worktrees of a clone share one list, and an entry's commit names it wherever it slides. */
export function createStashOwners({ db, scanner }: { db: Database; scanner: Scanner }) {
  migrate(db, 'stashes', [
    `CREATE TABLE stashes (id TEXT PRIMARY KEY, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
       root TEXT NOT NULL, message TEXT NOT NULL)`,
  ])
  let pushes: { session: number; call: string; root: string; branch?: string; before: Set<string> }[] = []
  let recording: Promise<unknown> = Promise.resolve()

  async function record({ session, root, branch, before }: (typeof pushes)[number]): Promise<void> {
    const now = await scanner.stashes(root)
    // Two worktrees may stash at one moment, but never on one branch.
    const made = now.filter(
      (entry) =>
        !before.has(entry.commit) &&
        (entry.branch === branch || now.filter(({ commit }) => !before.has(commit)).length === 1),
    )
    db.transaction(() => {
      for (const { commit, message } of made)
        db.run('INSERT OR IGNORE INTO stashes VALUES (?, ?, ?, ?)', commit, session, root, message)
      db.run(
        'DELETE FROM stashes WHERE root = ? AND id NOT IN (SELECT value FROM json_each(?))',
        root,
        JSON.stringify(now.map(({ commit }) => commit)),
      )
    })
  }

  return {
    async list(root: string): Promise<OwnedStash[]> {
      await recording
      const entries = await scanner.stashes(root)
      return entries.map((entry) => ({
        ...entry,
        session: db.get<{ session: number }>('SELECT session FROM stashes WHERE id = ?', entry.commit)?.session,
      }))
    },

    of: ({ key }: Session) =>
      db.all<{ message: string }>('SELECT message FROM stashes WHERE session = ?', key).map(({ message }) => message),

    begin: (session: Session, call: Call, root: string, branch: string | undefined, before: Stash[]) =>
      void pushes.push({
        session: session.key,
        call: call.key,
        root,
        branch,
        before: new Set(before.map(({ commit }) => commit)),
      }),

    /** A call has ended; with none named, the whole turn has. */
    end(session: Session, call?: Call): void {
      const ending = pushes.filter((push) => push.session === session.key && (!call || push.call === call.key))
      pushes = pushes.filter((push) => !ending.includes(push))
      for (const push of ending) recording = recording.then(() => record(push)).catch(() => {})
    },
  }
}
