import { type Clock, MINUTE, SECOND } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import { quote } from '../base/text.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import { isLive, type Registry, type Session } from './registry.ts'

/** The owner's mail always wakes its session, a message does unless the owner pressed Esc, and a notice never does. */
export type MailKind = 'owner' | 'message' | 'notice'

export type Mail = {
  id: number
  session: number
  kind: MailKind
  /** Rostrum's own lines, with anybody else's text quoted. */
  text: string
  /** What the owner typed or chose. Nothing else may enter a session as the user's words. */
  words: string | null
  /** Queued mail gives way to newer mail on the same topic. */
  topic: string | null
  card: string | null
  /** `sent` is in the engine's hands; `delivered` has evidence that the model got it. */
  status: 'queued' | 'sent' | 'delivered'
  via: 'reply' | 'prompt' | null
  attempts: number
  retryAt: number
  createdAt: number
}

export type Letter = Pick<Mail, 'kind' | 'text'> & { words?: string; topic?: string; card?: string }

/** Mail that enters a session as one prompt. */
export interface Prompt {
  ids: number[]
  text: string
  asOwner: boolean
  /** Rostrum's lines to set beside the owner's words. */
  context?: string
}

const MIGRATIONS = [
  `CREATE TABLE mail (id INTEGER PRIMARY KEY AUTOINCREMENT, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     kind TEXT NOT NULL, text TEXT NOT NULL, words TEXT, topic TEXT, card TEXT, status TEXT NOT NULL DEFAULT 'queued',
     via TEXT, attempts INTEGER NOT NULL DEFAULT 0, retryAt INTEGER NOT NULL DEFAULT 0, createdAt INTEGER NOT NULL);
   CREATE INDEX mail_session ON mail (session);
   CREATE INDEX mail_undelivered ON mail (session, id) WHERE status != 'delivered'`,
]

/** A prompt to enter, a bell to ring, an order to stop asking, or nothing yet. */
export type Wake = { prompt?: Prompt; ring?: true; retire?: true }

/** Starts a turn, so that the turn's first hook can bring the mail. */
export const BELL = '[rostrum] Mail comes with this turn. If you see none, run: rostrum link inbox'

const STUCK_AFTER = MINUTE
/** Engines cut a hook's text at 10,000 characters. What does not fit goes with the next reply. */
const BATCH_CHARACTERS = 9800

const tagged = ({ text }: Mail) => `[rostrum] ${text}`
const asText = (mail: Mail) => (mail.words === null ? tagged(mail) : `${tagged(mail)}\n${quote(mail.words)}`)

function batchOf(mail: Mail[]): Mail[] {
  let size = 0
  return mail.filter((item, place) => {
    size += asText(item).length + 2
    return place === 0 || size <= BATCH_CHARACTERS
  })
}

export type Mailbox = ReturnType<typeof createMailbox>

export function createMailbox({
  db,
  log,
  clock,
  registry,
}: {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
}) {
  migrate(db, 'mail', MIGRATIONS)
  const deliveryListeners: ((mail: Mail) => void)[] = []
  /** Mail in a reply that is still being written. A crash forgets it here, so it is sent again and never lost. */
  const leaving = new Set<number>()

  const undelivered = (session: Session) =>
    db.all<Mail>("SELECT * FROM mail WHERE session = ? AND status != 'delivered' ORDER BY id", session.key)
  const queued = (session: Session) =>
    undelivered(session).filter(({ id, status }) => status === 'queued' && !leaving.has(id))

  const mayWake = (session: Session, mail: Mail[]) =>
    isLive(session) &&
    session.attended === 1 &&
    mail.some(({ kind }) => kind === 'owner' || (kind === 'message' && !session.paused))

  function markDelivered(session: Session, mail: Mail[]): void {
    for (const item of mail) {
      db.update('mail', item.id, {
        status: 'delivered',
        text: redact(item.text),
        words: item.words && redact(item.words),
      })
      if (item.kind === 'owner') registry.update(session, { paused: 0 })
      if (redact(asText(item)) !== asText(item)) db.scrub()
      for (const listener of deliveryListeners) listener(item)
      log.appendMinor('mail.delivered', `Mail ${item.id} reached ${session.name}`, session)
    }
  }

  return {
    /** Runs in the transaction that records the delivery. */
    onDelivered: (listener: (mail: Mail) => void) => void deliveryListeners.push(listener),

    post(session: Session, { kind, text, words, topic, card }: Letter): number {
      for (const stale of queued(session)) if (stale.topic === topic) db.run('DELETE FROM mail WHERE id = ?', stale.id)
      const row = { session: session.key, kind, text, words: words ?? null, topic: topic ?? null, card: card ?? null }
      const id = db.insert('mail', { ...row, createdAt: clock() })
      log.appendMinor('mail.queued', `Mail ${id} is queued for ${session.name}`, session)
      return id
    },

    /** Takes back queued mail that no longer holds. Returns whether there was any. */
    withdraw(session: Session, topic: string): boolean {
      const stale = queued(session).filter((mail) => mail.topic === topic)
      for (const { id } of stale) db.run('DELETE FROM mail WHERE id = ?', id)
      if (stale.length) log.appendMinor('mail.withdrawn', `Mail for ${session.name} no longer holds`, session)
      return stale.length > 0
    },

    /** Whether mail on this topic has yet to reach the session. */
    holds: (session: Session, topic: string) => undelivered(session).some((mail) => mail.topic === topic),

    /**
     * Mail to ride on a reply to one of the session's events. `settle` must be told whether the reply got out.
     * With `waking`, there is some only if it may start or prolong a turn.
     */
    takeForReply(session: Session, { noticesOnly = false, waking = false }) {
      const due = queued(session).filter(({ kind }) => !noticesOnly || kind === 'notice')
      if (!due.length || (waking && !mayWake(session, due))) return undefined
      const batch = batchOf(due)
      for (const { id } of batch) leaving.add(id)
      return {
        text: batch.map(asText).join('\n\n'),
        settle(sent: boolean): void {
          for (const { id } of batch) leaving.delete(id)
          if (!sent) return
          db.transaction(() => {
            for (const { id } of batch)
              db.run("UPDATE mail SET status = 'sent', via = 'reply' WHERE id = ? AND status = 'queued'", id)
          })
        },
      }
    },

    /** The session went on after a reply that carried mail, so the mail is in its conversation. */
    confirmReplies: (session: Session) =>
      markDelivered(
        session,
        undelivered(session).filter(({ status, via }) => status === 'sent' && via === 'reply'),
      ),

    /** The next run of mail from one kind of sender, in order. The session reports on it with `settlePrompt`. */
    takeForPrompt(session: Session): Prompt | undefined {
      const due = queued(session).filter(({ kind }) => kind !== 'notice')
      const [first] = due
      if (!first || first.retryAt > clock() || !mayWake(session, due)) return undefined
      const asOwner = first.words !== null
      const runEnd = due.findIndex(({ words }) => (words !== null) !== asOwner)
      const batch = batchOf(runEnd < 0 ? due : due.slice(0, runEnd))
      for (const { id, attempts } of batch)
        db.update('mail', id, { status: 'sent', via: 'prompt', attempts: attempts + 1 })
      const ids = batch.map(({ id }) => id)
      // Several answers in one prompt could not be told apart, so each answer's note then quotes its own.
      const lines = batch.map((mail) => (batch.length > 1 && mail.card ? asText(mail) : tagged(mail))).join('\n\n')
      return asOwner
        ? { ids, asOwner, text: batch.map(({ words }) => words).join('\n\n'), context: lines }
        : { ids, asOwner, text: lines }
    },

    /** What `entered` names is delivered. Any other prompt still out was lost, and is tried again after a pause. Returns whether one was. */
    settlePrompt(session: Session, entered: number[]): boolean {
      let lost = false
      for (const mail of undelivered(session)) {
        if (entered.includes(mail.id)) markDelivered(session, [mail])
        else if (mail.status === 'sent' && mail.via === 'prompt') {
          const pause = Math.min(2 ** mail.attempts * (SECOND / 4), MINUTE / 2)
          db.update('mail', mail.id, { status: 'queued', retryAt: clock() + pause })
          lost = true
        }
      }
      return lost
    },

    /** A prompt that carries the mail's own text has entered. This holds even if the session quits before it reports. */
    confirmPrompt: (session: Session, text: string) =>
      markDelivered(
        session,
        undelivered(session).filter(
          (mail) =>
            mail.status === 'sent' && mail.via === 'prompt' && text.includes((mail.words ?? tagged(mail)).trim()),
        ),
      ),

    /** The session is gone, so what it never confirmed waits for its return. */
    requeue: (session: Session) =>
      void db.run("UPDATE mail SET status = 'queued' WHERE session = ? AND status != 'delivered'", session.key),

    latest: (session: Session) => undelivered(session).findLast(({ kind }) => kind !== 'notice')?.id,

    /** Whether an idle session should be rung awake to fetch its mail. */
    shouldRing: (session: Session) => session.state === 'idle' && mayWake(session, undelivered(session)),

    /** Reading by hand is its own evidence. */
    readByHand(session: Session): string[] {
      const mail = undelivered(session).filter(({ status }) => status === 'queued')
      markDelivered(session, mail)
      return mail.map(asText)
    },

    /** Notices are left out: they are meant to wait. */
    backlog(session: Session): { undelivered: number; stuck: boolean } {
      const waiting = undelivered(session).filter(({ kind }) => kind !== 'notice')
      return { undelivered: waiting.length, stuck: waiting.some(({ createdAt }) => clock() - createdAt >= STUCK_AFTER) }
    },

    /** Logs mail that turned stuck after `since`, and wakes the polls of mail that is due another try. */
    review(since: number, now: number): void {
      for (const mail of db.all<Mail>("SELECT * FROM mail WHERE status != 'delivered' AND kind != 'notice'")) {
        const passed = (moment: number) => moment > since && moment <= now
        const session = () => registry.get(mail.session)
        if (passed(mail.createdAt + STUCK_AFTER))
          log.append('mail.stuck', `Mail for ${session().name} has waited a minute undelivered`, session())
        else if (passed(mail.retryAt)) log.appendMinor('mail.retry', `Mail ${mail.id} is due another try`, session())
      }
    },

    prune: (before: number) => void db.run("DELETE FROM mail WHERE status = 'delivered' AND createdAt < ?", before),
  }
}
