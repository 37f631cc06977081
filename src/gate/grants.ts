import { type Clock, MINUTE } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import type { Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'
import type { Subject } from './subject.ts'

export const GRANT_LASTS = 30 * MINUTE

export type GrantStatus = 'asked' | 'granted' | 'refused' | 'reserved' | 'used' | 'spent' | 'void'

const TRANSITIONS: Record<GrantStatus, GrantStatus[]> = {
  // Straight to `used` when the owner approved it in the window's own dialog.
  asked: ['granted', 'refused', 'used', 'void'],
  granted: ['reserved', 'used', 'void'],
  refused: ['granted', 'void'],
  reserved: ['used'],
  // Back to `granted` only on evidence that it had no effect.
  used: ['granted', 'spent'],
  spent: [],
  void: [],
}

/** One action of one hold. It is matched on its identity and pin alone, never on any text. */
export type Grant = {
  id: number
  card: number
  session: number
  identity: string
  /** JSON, as is `trace`. */
  pin: string
  trace: string | null
  summary: string
  /** The pinned form of a merge that was asked for without its pin. */
  command: string | null
  status: GrantStatus
  /** The call that asked for it, or that reserved it. */
  call: string
  failed: 0 | 1
  decidedAt: number
}

const MIGRATIONS = [
  `CREATE TABLE grants (id INTEGER PRIMARY KEY AUTOINCREMENT, card INTEGER NOT NULL REFERENCES cards ON DELETE CASCADE,
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, identity TEXT NOT NULL, pin TEXT NOT NULL, trace TEXT,
     summary TEXT NOT NULL, command TEXT, status TEXT NOT NULL, call TEXT NOT NULL, failed INTEGER NOT NULL DEFAULT 0,
     decidedAt INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX grants_action ON grants (session, identity);
   CREATE INDEX grants_card ON grants (card);
   CREATE INDEX grants_status ON grants (status, session)`,
]

export type Grants = ReturnType<typeof createGrants>

export function createGrants({ db, clock }: { db: Database; clock: Clock }) {
  migrate(db, 'grants', MIGRATIONS)

  /** A clock that was set back must not make a grant last for ever. */
  const isFresh = ({ decidedAt }: Grant) => Math.abs(clock() - decidedAt) < GRANT_LASTS
  const about = ({ key }: Session, { identity }: Subject) =>
    db.all<Grant>('SELECT * FROM grants WHERE session = ? AND identity = ? ORDER BY id DESC LIMIT 20', key, identity)

  return {
    isFresh,
    /** The session's holds of this action, at any commit, newest first. */
    about,
    ofCard: (card: number) => db.all<Grant>('SELECT * FROM grants WHERE card = ? ORDER BY id', card),
    reservedBy: ({ key }: Session) =>
      db.all<Grant>("SELECT * FROM grants WHERE status = 'reserved' AND session = ?", key),
    refused: () => db.all<Grant>("SELECT * FROM grants WHERE status = 'refused' ORDER BY id"),

    /** What stands for exactly this action in exactly this state. */
    standing: (session: Session, subject: Subject) =>
      about(session, subject).find(
        (grant) =>
          grant.pin === JSON.stringify(subject.pin) &&
          (grant.status === 'asked' ||
            grant.status === 'reserved' ||
            (grant.status === 'refused' && grant.decidedAt >= session.typedAt) ||
            ((grant.status === 'granted' || grant.status === 'used') && isFresh(grant))),
      ),

    ask(card: number, session: Session, call: string, { identity, pin, trace, summary, rewrite }: Subject): void {
      const json = { pin: JSON.stringify(pin), trace: trace ? JSON.stringify(trace) : null }
      db.insert('grants', {
        card,
        session: session.key,
        identity,
        call,
        ...json,
        summary: redact(summary),
        command: rewrite ? redact(rewrite.command) : null,
        status: 'asked',
      })
    },

    /** Returns false, and changes nothing, if the grant cannot go there from where it is now. */
    move(
      { id }: Grant,
      status: GrantStatus,
      changes: Partial<Pick<Grant, 'call' | 'failed' | 'decidedAt' | 'card'>> = {},
    ): boolean {
      const now = db.get<Grant>('SELECT * FROM grants WHERE id = ?', id)
      if (!now || !TRANSITIONS[now.status].includes(status)) return false
      db.update('grants', id, { status, ...changes })
      return true
    },
  }
}
