import type { Clock } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'
import type { Database } from './database.ts'
import { migrate } from './migrate.ts'

type Topic = 'daemon' | 'session' | 'link' | 'report' | 'mail' | 'card' | 'gate' | 'rule' | 'collision'

export interface LogEvent {
  seq: number
  at: number
  type: `${Topic}.${string}`
  /** The key of the session that it concerns. */
  session: number | null
  company: string | null
  text: string
  /** Bookkeeping that wakes listeners but is left out of what people read. */
  minor: 0 | 1
}

export type Log = ReturnType<typeof createLog>

/** The one ordered record of what happened. Listeners hear of an event only once it is on disk. */
export function createLog(db: Database, clock: Clock) {
  migrate(db, 'log', [
    `CREATE TABLE events (seq INTEGER PRIMARY KEY AUTOINCREMENT, at INTEGER NOT NULL, type TEXT NOT NULL,
       session INTEGER, company TEXT, text TEXT NOT NULL, minor INTEGER NOT NULL);
     CREATE INDEX events_major ON events (seq) WHERE minor = 0`,
  ])
  const listeners = new Set<(event: LogEvent) => void>()

  const writer =
    (minor: 0 | 1) =>
    (type: LogEvent['type'], text: string, about?: { key: number; company: string }): void => {
      const row = {
        at: clock(),
        type,
        session: about?.key ?? null,
        company: about?.company ?? null,
        text: oneLine(redact(text), 500),
        minor,
      }
      const event = { seq: db.insert('events', row), ...row }
      db.afterCommit(() => {
        for (const listener of listeners) listener(event)
      })
    }

  function subscribe(listener: (event: LogEvent) => void): () => void {
    listeners.add(listener)
    return () => void listeners.delete(listener)
  }

  return {
    append: writer(0),
    appendMinor: writer(1),
    subscribe,

    lastAt: () => db.get<{ at: number }>('SELECT at FROM events ORDER BY seq DESC LIMIT 1')?.at ?? 0,

    /** The latest events, oldest first. With `company`, only that company's. */
    recent: (limit: number, company: string | null = null) =>
      db
        .all<LogEvent>(
          'SELECT * FROM events WHERE minor = 0 AND (? IS NULL OR company = ?) ORDER BY seq DESC LIMIT ?',
          company,
          company,
          limit,
        )
        .reverse(),

    /** Calls `look` now and after each event (of `session`, if given) until it finds something or `signal` aborts. */
    async until<T>(look: () => T | undefined, signal: AbortSignal, session?: number): Promise<T | undefined> {
      let wake = () => {}
      const onAbort = () => wake()
      const unsubscribe = subscribe((event) => {
        if (session === undefined || event.session === session) wake()
      })
      signal.addEventListener('abort', onAbort)
      try {
        while (!signal.aborted) {
          const woken = new Promise<void>((resolve) => {
            wake = resolve
          })
          const found = look()
          if (found !== undefined) return found
          await woken
        }
        return undefined
      } finally {
        unsubscribe()
        signal.removeEventListener('abort', onAbort)
      }
    },

    prune(before: number): void {
      const firstKept = db.get<{ seq: number }>('SELECT seq FROM events WHERE at >= ? ORDER BY seq LIMIT 1', before)
      db.run('DELETE FROM events WHERE seq < ?', firstKept?.seq ?? Number.MAX_SAFE_INTEGER)
    },
  }
}
