import { randomInt } from 'node:crypto'
import type { Clock } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { redact } from '../base/redact.ts'
import { clip } from '../base/text.ts'
import { whereIs } from '../sessions/board.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database, Value } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import type { Meta } from '../store/meta.ts'
import { migrate } from '../store/migrate.ts'
import { type Answer, answerText, type Card, type CardStatus, type Draft, TRANSITIONS } from './card.ts'
import { choicesFor } from './choices.ts'

const MIGRATIONS = [
  `CREATE TABLE cards (seq INTEGER PRIMARY KEY AUTOINCREMENT, id TEXT UNIQUE COLLATE NOCASE, kind TEXT NOT NULL,
     status TEXT NOT NULL DEFAULT 'open', route TEXT NOT NULL, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     company TEXT NOT NULL, critical INTEGER NOT NULL, question TEXT NOT NULL, context TEXT NOT NULL, options TEXT NOT NULL,
     multi INTEGER NOT NULL, turn INTEGER NOT NULL, call TEXT, request TEXT, part INTEGER NOT NULL, subagent INTEGER NOT NULL,
     handed INTEGER NOT NULL DEFAULT 0, quiet INTEGER NOT NULL, data TEXT, scopes TEXT NOT NULL,
     offer TEXT NOT NULL, answer TEXT, reason TEXT, createdAt INTEGER NOT NULL, closedAt INTEGER,
     CHECK (status IN ('open', 'dropped') OR answer IS NOT NULL), CHECK (status != 'dropped' OR reason IS NOT NULL));
   CREATE INDEX cards_status ON cards (status, session);
   CREATE INDEX cards_session ON cards (session, seq);
   CREATE INDEX cards_request ON cards (request) WHERE request IS NOT NULL`,
]

const LONGEST_CONTEXT = 20_000
const TAG_LETTERS = 'abcdefghjkmnpqrstuvwxyz23456789'

type Row = Omit<Card, 'options' | 'answer' | 'scopes' | 'offer'> & {
  options: string
  scopes: string
  offer: string
  answer: string | null
}

const fromRow = (row: Row): Card => ({
  ...row,
  critical: Boolean(row.critical),
  multi: Boolean(row.multi),
  subagent: Boolean(row.subagent),
  handed: Boolean(row.handed),
  options: JSON.parse(row.options),
  scopes: JSON.parse(row.scopes),
  offer: JSON.parse(row.offer),
  answer: row.answer === null ? null : JSON.parse(row.answer),
})

/** Cut only after redaction, so that no secret is halved past recognition. */
const shown = (text: string, max: number) => clip(redact(text.slice(0, max * 2)), max)

export function requireOpen(card: Card): void {
  if (card.status === 'dropped') throw new RostrumError('duplicate', `${card.id} is closed: ${card.reason}.`)
  if (card.status !== 'open')
    throw new RostrumError(
      'duplicate',
      `${card.id} was already answered: ${redact(answerText(card))}`,
      'The first answer stands.',
    )
}

export type Queue = ReturnType<typeof createQueue>

export function createQueue({
  db,
  log,
  clock,
  meta,
  registry,
}: {
  db: Database
  log: Log
  clock: Clock
  meta: Meta
  registry: Registry
}) {
  migrate(db, 'cards', MIGRATIONS)
  /** Ends every id, so that ids from different machines never meet. */
  const tag =
    meta.get('machine') ??
    meta.set('machine', Array.from({ length: 4 }, () => TAG_LETTERS[randomInt(TAG_LETTERS.length)]).join(''))
  const listeners: ((card: Card) => void)[] = []

  const select = (where: string, ...values: Value[]) =>
    db.all<Row>(`SELECT * FROM cards WHERE ${where}`, ...values).map(fromRow)
  const get = (seq: number) => select('seq = ?', seq)[0] as Card

  function announce(card: Card, text: string): Card {
    log.append(`card.${card.status}`, text, registry.get(card.session))
    for (const listener of listeners) listener(card)
    return get(card.seq)
  }

  function move({ seq }: Card, status: CardStatus, changes: { answer?: Answer; reason?: string }): Card {
    const card = get(seq)
    if (!TRANSITIONS[card.status].includes(status))
      throw new RostrumError('illegal', `${card.id} is ${card.status} and cannot become ${status}.`)
    const { answer = card.answer, reason = null } = changes
    // The exact words are needed only until they are delivered.
    const kept = answer?.text && status !== 'answered' ? { ...answer, text: redact(answer.text) } : answer
    const options = status === 'answered' ? card.options : card.options.map(({ exact: _, ...option }) => option)
    if (status !== 'answered' && (kept?.text !== answer?.text || card.options.some(({ exact }) => exact))) db.scrub()
    db.update('cards', seq, {
      options: JSON.stringify(options),
      status,
      answer: kept && JSON.stringify(kept),
      reason: reason && redact(reason),
      closedAt: clock(),
    })
    return get(seq)
  }

  return {
    get,
    /** Runs in the transaction that opens a card or changes its status. */
    onChange: (listener: (card: Card) => void) => void listeners.push(listener),

    /** In desk order: critical, then oldest. */
    open: () => select("status = 'open' ORDER BY critical DESC, createdAt, seq"),
    all: (limit: number) => select('1 ORDER BY seq DESC LIMIT ?', limit).reverse(),
    /** A session's cards that are open, or answered and still on their way. */
    pending: ({ key }: Session) => select("status IN ('open', 'answered') AND session = ? ORDER BY seq", key),
    unsettled: () => select("status IN ('open', 'answered')"),
    countOpen: (company: string | null) =>
      db.get<{ n: number }>(
        "SELECT count(*) AS n FROM cards WHERE status = 'open' AND company = coalesce(?, company)",
        company,
      )?.n ?? 0,
    recent: ({ key }: Session) => select('session = ? ORDER BY seq DESC LIMIT 20', key),
    ofRequest: (request: string) => select('request = ? ORDER BY seq', request),

    /** On its own machine, a card also goes by `D-14` or `14`. */
    require(id: string): Card {
      const [card] = select('id = ?', id.replace(/^(?:D-?)?(\d+)$/i, `D-$1-${tag}`))
      if (!card)
        throw new RostrumError('missing', `There is no card ${clip(id, 40)}.`, 'The open ones are in: rostrum cards')
      return card
    },

    raise(session: Session, draft: Draft): Card {
      const options = (draft.options ?? []).map((option) => ({
        ...option,
        label: shown(option.label, LIMITS.question),
        exact: draft.route === 'mail' && redact(option.label) !== option.label ? option.label : undefined,
        description: option.description ? shown(option.description, LIMITS.question) : undefined,
      }))
      const seq = db.insert('cards', {
        kind: draft.kind,
        route: draft.route,
        session: session.key,
        company: session.company,
        turn: session.turn,
        critical: Number(draft.critical ?? false),
        question: shown(draft.question, LIMITS.question),
        context: shown(draft.context ?? '', LONGEST_CONTEXT),
        options: JSON.stringify(options),
        multi: Number(draft.multi ?? false),
        call: draft.call ?? null,
        request: draft.request ?? null,
        part: draft.part ?? 0,
        subagent: Number(draft.subagent ?? false),
        quiet: Number(draft.quiet ?? false),
        data: draft.data ?? null,
        scopes: JSON.stringify((draft.scopes ?? []).map((scope) => ({ ...scope, label: shown(scope.label, 300) }))),
        offer: JSON.stringify(draft.offer ?? null),
        createdAt: draft.createdAt ?? clock(),
      })
      db.update('cards', seq, { id: `D-${seq}-${tag}` })
      const card = get(seq)
      return announce(card, `${card.id} from ${session.name}: ${card.question}`)
    },

    amend(
      card: Card,
      changes: Partial<Pick<Card, 'route' | 'call' | 'request' | 'handed' | 'context' | 'subagent' | 'data'>>,
    ): Card {
      const { handed, subagent, context, ...rest } = changes
      db.update('cards', card.seq, {
        ...rest,
        ...(handed === undefined ? {} : { handed: Number(handed) }),
        ...(subagent === undefined ? {} : { subagent: Number(subagent) }),
        ...(context === undefined ? {} : { context: shown(context, LONGEST_CONTEXT) }),
      })
      log.appendMinor('card.amended', card.id, registry.get(card.session))
      return get(card.seq)
    },

    /** The first answer wins. It is stored in the same transaction that queues its relay. */
    answer(card: Card, { choices: given, text, via }: Answer): Card {
      requireOpen(card)
      if (card.route === 'window') {
        const session = registry.get(card.session)
        throw new RostrumError(
          'refused',
          `${card.id} can only be answered in the window of ${session.name}: ${whereIs(session)}.`,
        )
      }
      const choices = choicesFor(card, given, text)
      const answered = move(card, 'answered', { answer: { choices, text, via } })
      return announce(answered, `${card.id} answered ${via}: ${answerText(answered)}`)
    },

    relayed: (card: Card) =>
      announce(move(card, 'relayed', {}), `${card.id}: the answer reached ${registry.get(card.session).name}`),

    drop: (card: Card, reason: string) => announce(move(card, 'dropped', { reason }), `${card.id} closed: ${reason}`),

    restamp: ({ key, company }: Session) => void db.run('UPDATE cards SET company = ? WHERE session = ?', company, key),

    prune: (before: number) =>
      void db.run("DELETE FROM cards WHERE status IN ('relayed', 'dropped') AND closedAt < ?", before),
  }
}
