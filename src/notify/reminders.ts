import { type Clock, MINUTE, SECOND } from '../base/clock.ts'
import { count } from '../base/text.ts'
import type { Database } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'

const FIRST_AFTER = 20 * SECOND
const REMINDER_AFTER = 5 * MINUTE

type Waiting = { seq: number; critical: number; createdAt: number; times: number | null; at: number | null }

/**
 * Decides when the owner is told of open cards: once, and once more five minutes later. A notification carries the
 * count alone and stands for every card then open. Returns the step for a worker to run.
 */
export function createReminders({
  db,
  clock,
  notify,
}: {
  db: Database
  clock: Clock
  notify(text: string, urgent: boolean): Promise<void>
}) {
  migrate(db, 'notify', [
    'CREATE TABLE notified (card INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE, times INTEGER NOT NULL, at INTEGER NOT NULL)',
  ])

  const waiting = () =>
    db.all<Waiting>(
      `SELECT seq, critical, createdAt, times, at FROM cards LEFT JOIN notified ON card = seq
       WHERE status = 'open' AND NOT quiet AND coalesce(times, 0) < 2`,
    )
  const dueAt = ({ critical, createdAt, at }: Waiting) =>
    at === null ? createdAt + (critical ? 0 : FIRST_AFTER) : at + REMINDER_AFTER

  return async (): Promise<number> => {
    const now = clock()
    const cards = waiting()
    const due = cards.filter((card) => dueAt(card) <= now)
    if (due.length) {
      db.transaction(() => {
        for (const card of cards)
          if (card.times === null || due.includes(card))
            db.run('REPLACE INTO notified VALUES (?, ?, ?)', card.seq, (card.times ?? 0) + 1, now)
      })
      const open = db.get<{ n: number }>("SELECT count(*) AS n FROM cards WHERE status = 'open'")?.n ?? 0
      await notify(
        `${count(open, 'card')} waiting for you`,
        due.some(({ critical }) => critical),
      )
    }
    return Math.min(...waiting().map(dueAt)) - clock()
  }
}
