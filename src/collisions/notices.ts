import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { Presence } from './presence.ts'
import type { Finding, ScanResult, Side } from './scan/index.ts'
import { noticeOf, pathList } from './wording.ts'

type Told = { finding: string; session: number; paths: string; roots: string }

export type Notices = ReturnType<typeof createNotices>

/** Tells both sides of a finding once, again if it spreads to another file, and when it clears. It wakes nobody. */
export function createNotices({
  db,
  log,
  registry,
  mailbox,
  presence,
}: {
  db: Database
  log: Log
  registry: Registry
  mailbox: Mailbox
  presence: Presence
}) {
  migrate(db, 'notices', [
    `CREATE TABLE told (finding TEXT NOT NULL, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
       paths TEXT NOT NULL, roots TEXT NOT NULL, PRIMARY KEY (finding, session))`,
  ])

  /** Those who have changed something in a worktree speak for it; with none, those who sit there. */
  function sessionsOf({ root }: Side, occupants: Map<string, Session[]>): Session[] {
    const workers = root ? presence.workers(root).filter(isLive) : []
    return workers.length ? workers : (root && occupants.get(root)) || []
  }

  function tellSide(finding: Finding, side: 0 | 1, occupants: Map<string, Session[]>, told: Told[]): void {
    const { key, paths, sides } = finding
    const opposite = sides[side ? 0 : 1]
    const others = sessionsOf(opposite, occupants)
    for (const session of sessionsOf(sides[side], occupants)) {
      const known: string[] = JSON.parse(
        told.find((row) => row.finding === key && row.session === session.key)?.paths ?? '[]',
      )
      if (paths.every((path) => known.includes(path))) continue
      const where = opposite.branch ? ` on ${JSON.stringify(opposite.branch)}` : ''
      const named = opposite.root
        ? `that of ${others.map(({ name }) => name).join(' and ')}${where}`
        : (opposite.branch ?? 'the default branch')
      const other = others.every(({ company }) => company === session.company) ? named : undefined
      const text = noticeOf(finding, side, other)
      db.run(
        'REPLACE INTO told VALUES (?, ?, ?, ?)',
        key,
        session.key,
        JSON.stringify([...new Set([...known, ...paths])]),
        JSON.stringify(sides.flatMap(({ root }) => root ?? [])),
      )
      mailbox.post(session, { kind: 'notice', topic: `collision ${key}`, text })
      log.append(
        'collision.found',
        `${session.name} is told of a ${finding.kind === 'conflict' ? 'conflict' : `${finding.kind} clash`} with ${other?.replace('that of ', '') ?? 'another session'} in ${pathList(paths.map((path) => ({ path })))}`,
        session,
      )
    }
  }

  return {
    sessionsOf,

    tell({ findings, problems, worktrees }: ScanResult, occupants: Map<string, Session[]>): void {
      const told = db.all<Told>('SELECT * FROM told')
      for (const finding of findings) for (const side of [0, 1] as const) tellSide(finding, side, occupants, told)

      for (const { finding, session: key, paths, roots } of told) {
        const sides: string[] = JSON.parse(roots)
        // A worktree that could not be compared has not been found clear.
        if (findings.some((each) => each.key === finding) || problems.some(({ root }) => sides.includes(root))) continue
        const session = registry.get(key)
        db.run('DELETE FROM told WHERE finding = ? AND session = ?', finding, key)
        const unread = mailbox.withdraw(session, `collision ${finding}`)
        if (!sides.every((root) => worktrees.some((worktree) => worktree.root === root))) continue
        const files = pathList(JSON.parse(paths).map((path: string) => ({ path })))
        log.append('collision.cleared', `The collision of ${session.name} in ${files} has cleared`, session)
        if (!unread)
          mailbox.post(session, {
            kind: 'notice',
            topic: `collision ${finding}`,
            text: `The collision in ${files} has cleared.`,
          })
      }
    },
  }
}
