import { type Clock, MINUTE } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { count } from '../base/text.ts'
import type { Question } from '../sessions/events.ts'
import type { Links } from '../sessions/links.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import { migrate } from '../store/migrate.ts'
import type { Card, CardKind } from './card.ts'
import { questionFor, readPick } from './desk-picker.ts'
import type { Queue } from './queue.ts'
import type { Relay } from './relay.ts'

export const TRAYS = ['merges', 'asks', 'general'] as const
export type Tray = (typeof TRAYS)[number]

const QUESTIONS: CardKind[] = ['picker', 'prose', 'ask', 'blocked']
const trayOf = ({ kind }: Card): Tray => (kind === 'hold' ? 'merges' : QUESTIONS.includes(kind) ? 'asks' : 'general')

const CLAIM_LASTS = 15 * MINUTE
const PICKER_HOLDS = 4

const MIGRATIONS = [
  `CREATE TABLE card_claims (card INTEGER PRIMARY KEY REFERENCES cards ON DELETE CASCADE,
     holder INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, at INTEGER NOT NULL, narrowedTo INTEGER, shown TEXT,
     deferred INTEGER NOT NULL DEFAULT 0);
   CREATE INDEX card_claims_holder ON card_claims (holder);
   CREATE TABLE desk_trays (session INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, tray TEXT)`,
]

/** `shown` is the question as the picker was given it. `deferred` is the owner's "not now". */
type Claim = {
  card: number
  holder: number
  at: number
  narrowedTo: number | null
  shown: string | null
  deferred: 0 | 1
}

export type Claims = ReturnType<typeof createClaims>

interface Deps {
  db: Database
  clock: Clock
  registry: Registry
  links: Links
  mailbox: Mailbox
  queue: Queue
  relay: Relay
}

/**
 * Cards asked in a session's native picker. Rostrum writes the picker and reads its result, so the model carries no
 * word of either. A claim only keeps two sessions from asking the same card; the owner can always answer elsewhere.
 */
export function createClaims({ db, clock, registry, links, mailbox, queue, relay }: Deps) {
  migrate(db, 'claims', MIGRATIONS)

  const claimsOf = ({ key }: Session) =>
    db.all<Claim>('SELECT * FROM card_claims WHERE holder = ? ORDER BY at, rowid', key)
  const active = (session: Session) =>
    claimsOf(session).filter(({ card, deferred }) => !deferred && queue.get(card).status === 'open')

  function isFree({ seq }: Card): boolean {
    const claim = db.get<Claim>('SELECT * FROM card_claims WHERE card = ?', seq)
    return !claim || clock() - claim.at >= CLAIM_LASTS || !isLive(registry.get(claim.holder))
  }

  /** A conductor asks only what is critical. */
  function claimable(session: Session): Card[] {
    const link = links.of(session)
    const tray = db.get<{ tray: Tray | null }>('SELECT tray FROM desk_trays WHERE session = ?', session.key)?.tray
    const conducts = link?.conductor === session.key
    return queue
      .open()
      .filter(
        (card) =>
          card.company === session.company &&
          card.route !== 'window' &&
          (conducts ? card.critical : card.session !== session.key && (!tray || trayOf(card) === tray)) &&
          (link?.adopting ||
            link?.gathers === session.company ||
            links.of(registry.get(card.session))?.id === link?.id) &&
          isFree(card),
      )
  }

  /** A desk that is asking is left alone; it is rung again when its picker closes or its turn ends. */
  function ring(desk: Session): void {
    const waiting = active(desk).length ? 0 : claimable(desk).length
    if (!waiting || desk.state !== 'idle') mailbox.withdraw(desk, 'cards')
    else
      mailbox.post(desk, {
        kind: 'message',
        topic: 'cards',
        text: `DECISION-DESK ${count(waiting, 'card')} waiting. Run: rostrum cards claim`,
      })
  }

  queue.onChange(() => {
    for (const { desk } of links.open()) if (desk !== null) ring(registry.get(desk))
  })

  /** Desks whose picker was answered in the turn now running. One that ignored its bell is not rung again for the same cards. */
  const worked = new Set<number>()
  /** Sessions that have claimed in the turn now running. In any other turn, what a desk asks is its own. */
  const atWork = new Set<number>()

  return {
    /** Returns the session's own claims if it has any, and otherwise takes the next cards. */
    claim(session: Session, tray?: Tray | 'all'): Card[] {
      const link = links.forSeat(session, 'desk')
      if (!link)
        throw new RostrumError(
          'refused',
          `${session.name} is in no link.`,
          'Join one with: rostrum link join --link ID',
        )
      if (!session.attended) throw new RostrumError('refused', 'A headless run has no window to ask the owner in.')
      if (link.conductor !== session.key) links.seatDesk(link, session)
      atWork.add(session.key)
      if (tray) db.run('REPLACE INTO desk_trays VALUES (?, ?)', session.key, tray === 'all' ? null : tray)
      mailbox.withdraw(session, 'cards')

      const held = tray ? [] : active(session).filter(({ at }) => clock() - at < CLAIM_LASTS)
      if (held.length) return held.map(({ card }) => queue.get(card))
      db.run('DELETE FROM card_claims WHERE holder = ? AND NOT deferred', session.key)
      const free = claimable(session)
      const cards = free.slice(0, free[0]?.critical ? 1 : PICKER_HOLDS)
      for (const { seq } of cards)
        db.run('REPLACE INTO card_claims (card, holder, at) VALUES (?, ?, ?)', seq, session.key, clock())
      return cards
    },

    release(session: Session): void {
      db.run('DELETE FROM card_claims WHERE holder = ?', session.key)
      mailbox.withdraw(session, 'cards')
      const link = links.of(session)
      if (link?.desk === session.key) links.vacate(link, 'desk', session)
    },

    /** The questions for the picker that this session is opening: none if its cards are gone, undefined if it has no claim. */
    questions(session: Session): Question[] | undefined {
      const claims = active(session)
      if (!claims.length) {
        const stale = db.run('DELETE FROM card_claims WHERE holder = ? AND NOT deferred', session.key)
        return stale || (atWork.has(session.key) && links.roleOf(session) === 'desk') ? [] : undefined
      }
      return claims.map(({ card: seq, narrowedTo }) => {
        const card = queue.get(seq)
        const question = questionFor(card, registry.get(card.session).name, narrowedTo)
        db.update('card_claims', seq, { shown: question.question })
        return question
      })
    },

    isAtWork: (session: Session) => atWork.has(session.key) && links.roleOf(session) === 'desk',

    isAsking: (session: Session) => claimsOf(session).some(({ shown }) => shown !== null),

    /** Only a pick filed under the exact text that Rostrum supplied counts. */
    onPicks(session: Session, picks: Record<string, string>): void {
      for (const { card: seq, shown, narrowedTo } of claimsOf(session)) {
        if (shown === null) continue
        const card = queue.get(seq)
        const returned = picks[shown]
        const pick = returned?.trim() ? readPick(card, narrowedTo, returned) : ({ kind: 'later' } as const)
        worked.add(session.key)
        if (card.status === 'open' && card.route !== 'window' && (pick.kind === 'narrow' || pick.kind === 'later')) {
          db.update(
            'card_claims',
            seq,
            pick.kind === 'narrow'
              ? { shown: null, narrowedTo: pick.group }
              : { shown: null, deferred: 1, at: clock() },
          )
          continue
        }
        db.run('DELETE FROM card_claims WHERE card = ?', seq)
        if (card.status !== 'open') continue
        if (pick.kind === 'drop') relay.dismiss(card, pick.words)
        if (pick.kind === 'answer' && card.route !== 'window')
          queue.answer(card, { ...pick, via: `in the picker of ${session.name}` })
      }
    },

    /** Its picker is closed, so its claims hold nothing up. */
    onTurnEnd(session: Session, since: number): void {
      db.run('DELETE FROM card_claims WHERE holder = ? AND NOT deferred', session.key)
      atWork.delete(session.key)
      if (links.roleOf(session) !== 'desk') return
      if (worked.delete(session.key) || claimable(session).some(({ createdAt }) => createdAt >= since)) ring(session)
    },
  }
}
