import type { Clock } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import { count } from '../base/text.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { Link, Links } from './links.ts'
import type { Mailbox } from './mailbox.ts'
import { isLive, type Registry, type Session } from './registry.ts'

export const REPORT_STATES = ['working', 'blocked', 'idle', 'done'] as const
export type ReportState = (typeof REPORT_STATES)[number]

export type Report = { id: number; link: string | null; session: number; state: ReportState; text: string; at: number }

const MIGRATIONS = [
  `CREATE TABLE reports (id INTEGER PRIMARY KEY AUTOINCREMENT, link TEXT REFERENCES links,
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, state TEXT NOT NULL, text TEXT NOT NULL,
     at INTEGER NOT NULL, unread INTEGER NOT NULL);
   CREATE INDEX reports_session ON reports (session, id);
   CREATE INDEX reports_unread ON reports (link, id) WHERE unread`,
]

export type Reports = ReturnType<typeof createReports>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  links: Links
  mailbox: Mailbox
}

export function createReports({ db, log, clock, registry, links, mailbox }: Deps) {
  migrate(db, 'reports', MIGRATIONS)

  /** With `company`, only what a session of that company may read. */
  const unread = (link: Link, company: string | null = null) =>
    db.all<Report & { name: string }>(
      `SELECT r.*, s.name FROM reports r JOIN sessions s ON s.key = r.session
       WHERE r.link = ? AND r.unread AND (? IS NULL OR s.company = ?) ORDER BY r.id`,
      link.id,
      company,
      company,
    )

  /** One line stands for all unread reports. It names the senders and quotes nothing. */
  function ringConductor(link: Link): void {
    if (link.conductor === null) return
    const conductor = registry.get(link.conductor)
    const waiting = unread(link, conductor.company)
    if (!waiting.length) {
      mailbox.withdraw(conductor, 'reports')
      return
    }
    const senders = [...new Map(waiting.map(({ name, state }) => [name, `${name} (${state})`])).values()]
    const text = `SUPER-CONDUCTOR REPORT ${count(waiting.length, 'unread report')} from ${senders.slice(0, 20).join(', ')}. Run: rostrum link read`
    mailbox.post(conductor, { kind: 'message', topic: 'reports', text })
  }

  function record(session: Session, state: ReportState, text: string, isReport: boolean) {
    const link = links.of(session)
    const row = { link: link?.id ?? null, session: session.key, state, text: redact(text), at: clock() }
    return { link, id: db.insert('reports', { ...row, unread: isReport ? 1 : 0 }) }
  }

  return {
    unread,

    latest: ({ key }: Session) =>
      db.get<Report>('SELECT * FROM reports WHERE session = ? ORDER BY id DESC LIMIT 1', key),

    file(session: Session, state: ReportState, text: string): number {
      const { id, link } = record(session, state, text, links.roleOf(session) !== 'conductor')
      log.append('report.filed', `${session.name} reports ${state}: ${text}`, session)
      if (
        link &&
        link.conductor !== null &&
        link.conductor !== session.key &&
        registry.get(link.conductor).company === session.company
      )
        ringConductor(link)
      return id
    },

    /** Shows on the board, and wakes nobody. */
    setStatus(session: Session, state: ReportState, note: string): void {
      record(session, state, note, false)
      log.appendMinor('report.status', `${session.name} is ${state}`, session)
    },

    read(link: Link, reader?: Session) {
      const reports = unread(link, reader?.company)
      // The owner only looks over a conductor's shoulder.
      if (!reader && link.conductor !== null && isLive(registry.get(link.conductor))) return reports
      for (const { id } of reports) db.update('reports', id, { unread: 0 })
      if (reports.length) ringConductor(link)
      return reports
    },

    prune: (before: number) =>
      void db.run(
        `DELETE FROM reports WHERE at < ? AND NOT (unread AND link IN
           (SELECT id FROM links WHERE conductor IS NOT NULL AND closedAt IS NULL))`,
        before,
      ),
  }
}
