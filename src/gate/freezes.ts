import type { Clock } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import { quote } from '../base/text.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { ActionKind } from './actions/index.ts'

export type HeldKind = Exclude<ActionKind, 'rostrum'>

/** Each kind, with the words that name it when the owner does not list the kinds. */
const NAMED_BY: Record<HeldKind, RegExp> = {
  merge: /\bmerg/i,
  'push-default': /\bmerg|(?<!force.)(?<!tag.)\bpush/i,
  'force-push': /\bpush/i,
  'tag-push': /\btag|\breleas|(?<!force.)\bpush/i,
  delete: /\bdelet/i,
  publish: /\bpublish|\breleas/i,
  release: /\breleas/i,
  deploy: /\bdeploy/i,
  kill: /\bkill/i,
  'shared-state': /\bshared.state/i,
  message: /\bmessag/i,
  custom: /\bcustom\b/i,
}

export const HELD_KINDS = Object.keys(NAMED_BY) as [HeldKind, ...HeldKind[]]

/** Words with a part that names no kind, or that make an exception, hold every kind: the wider reading is the safe one. */
export function kindsNamedIn(words: string): HeldKind[] {
  const named = HELD_KINDS.filter((kind) => NAMED_BY[kind].test(words))
  const clauses = words.split(/[,;]| (?:or|and|nor) /i).filter((clause) => clause.trim())
  const allNamed = clauses.every((clause) => named.some((kind) => NAMED_BY[kind].test(clause)))
  return allNamed && !/\b(but|except|only|nothing|anything|everything)\b/i.test(words) ? named : HELD_KINDS
}

/** `kinds` and `waiting` (the keys of the sessions that it has refused) are JSON lists. */
type Row = { id: number; words: string; kinds: string; endsAt: number | null; waiting: string }

const view = ({ id, words, kinds, endsAt }: Row) => ({
  id: `H-${id}`,
  words,
  kinds: JSON.parse(kinds) as HeldKind[],
  endsAt,
})

export type Freezes = ReturnType<typeof createFreezes>

/** The owner's standing holds: whole kinds of action refused outright, over any grant or rule. */
export function createFreezes({
  db,
  log,
  clock,
  registry,
  mailbox,
}: {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  mailbox: Mailbox
}) {
  migrate(db, 'freezes', [
    `CREATE TABLE freezes (id INTEGER PRIMARY KEY AUTOINCREMENT, words TEXT NOT NULL, kinds TEXT NOT NULL, endsAt INTEGER,
       waiting TEXT NOT NULL DEFAULT '[]')`,
  ])
  const rows = () => db.all<Row>('SELECT * FROM freezes ORDER BY id')
  const inForce = ({ endsAt }: Row) => endsAt === null || endsAt > clock()

  function end(row: Row, how: string): void {
    db.run('DELETE FROM freezes WHERE id = ?', row.id)
    log.append('gate.lifted', `H-${row.id} ${how}: ${row.words}`)
    const text = `This hold of the owner's ${how}. You may try again what it refused, which still needs the owner's go.\n${quote(row.words)}`
    for (const key of JSON.parse(row.waiting)) mailbox.post(registry.get(key), { kind: 'message', text })
  }

  return {
    list: () => rows().filter(inForce).map(view),

    add(words: string, kinds: HeldKind[], lasts?: number) {
      const row = {
        words: redact(words),
        kinds: JSON.stringify(kinds),
        endsAt: lasts ? clock() + lasts : null,
        waiting: '[]',
      }
      const id = db.insert('freezes', row)
      log.append('gate.frozen', `H-${id} refuses ${kinds.join(', ')}: ${words}`)
      return view({ id, ...row })
    },

    /** The hold that refuses this kind, if one does. The session is then told when it ends. */
    refusing(session: Session, kind: ActionKind) {
      const row = rows().find((each) => inForce(each) && JSON.parse(each.kinds).includes(kind))
      if (row)
        db.update('freezes', row.id, {
          waiting: JSON.stringify([...new Set([...JSON.parse(row.waiting), session.key])]),
        })
      return row && view(row)
    },

    /** With no id, all of them. Returns how many were lifted. */
    lift(id?: string): number {
      const lifted = rows().filter((row) => id === undefined || String(row.id) === id.replace(/^H-?/i, ''))
      for (const row of lifted) end(row, 'is lifted')
      return lifted.length
    },

    expire(): void {
      for (const row of rows()) if (!inForce(row)) end(row, 'has ended')
    },
  }
}
