import { createHash } from 'node:crypto'
import { type Clock, DAY } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { findCheckout } from '../base/git.ts'
import { withTilde } from '../base/paths.ts'
import { count, oneLine, quote } from '../base/text.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import { type Card, type CardKind, chosen, type Scope } from './card.ts'
import type { Queue } from './queue.ts'

export const LONGEST_RULE_DAYS = 30

export type Rule = {
  id: number
  kind: string
  repository: string
  target: string
  /** Null for every session of the company. */
  asker: number | null
  company: string
  /** A rule reaches a critical card or an irreversible action only if these say so. */
  critical: 0 | 1
  irreversible: 0 | 1
  /** A JSON list of option ids. */
  choices: string
  /** All of the above, as the owner was shown it. */
  text: string
  disabled: 0 | 1
  expiresAt: number
}

const MIGRATIONS = [
  `CREATE TABLE rules (id INTEGER PRIMARY KEY AUTOINCREMENT, kind TEXT NOT NULL, repository TEXT NOT NULL, target TEXT NOT NULL,
     asker INTEGER REFERENCES sessions ON DELETE CASCADE, company TEXT NOT NULL, critical INTEGER NOT NULL,
     irreversible INTEGER NOT NULL, choices TEXT NOT NULL, text TEXT NOT NULL, disabled INTEGER NOT NULL DEFAULT 0,
     expiresAt INTEGER NOT NULL);
   CREATE INDEX rules_scope ON rules (kind, target)`,
]

/** Cards that can come again word for word. A plan or an alert never is the same twice. */
const REPEATING: CardKind[] = ['permission', 'picker', 'ask', 'prose', 'blocked']

export const ruleName = ({ id }: Rule) => `R-${id}`

export const canMakeRule = ({ kind, scopes, route, options }: Card): boolean =>
  route !== 'window' && options.length > 0 && (scopes.length > 0 || REPEATING.includes(kind))

export type Rules = ReturnType<typeof createRules>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  queue: Queue
}

/** Standing answers. Only the owner makes one, from a card, and none is ever inferred. */
export function createRules({ db, log, clock, registry, mailbox, queue }: Deps) {
  migrate(db, 'rules', MIGRATIONS)

  function scopesOf(card: Card, asker: Session): Scope[] {
    if (card.scopes.length) return card.scopes
    const same = [card.question, card.options, card.kind === 'permission' ? card.call : card.context]
    const target = createHash('sha256').update(JSON.stringify(same)).digest('hex')
    const checkout = asker.cwd ? findCheckout(asker.cwd) : undefined
    const label = `${card.kind === 'permission' ? 'asks to' : 'asks'} "${oneLine(card.question, 120)}"`
    return [{ kind: card.kind, target, label, repository: checkout?.root ?? asker.cwd, irreversible: false }]
  }

  /** The newest rule in force for this scope. */
  const match = (asker: Session, scope: Scope, critical = false) =>
    db.get<Rule>(
      `SELECT * FROM rules WHERE kind = ? AND target = ? AND repository = ? AND company = ? AND coalesce(asker, ?) = ?
         AND critical >= ? AND irreversible >= ? AND NOT disabled AND expiresAt > ? ORDER BY id DESC`,
      ...[
        scope.kind,
        scope.target,
        scope.repository,
        asker.company,
        asker.key,
        asker.key,
        Number(critical),
        Number(scope.irreversible),
        clock(),
      ],
    )

  queue.onChange((card) => {
    if (card.status !== 'open' || !REPEATING.includes(card.kind) || card.route === 'window') return
    const asker = registry.get(card.session)
    const rule = scopesOf(card, asker).map((scope) => match(asker, scope, card.critical))[0]
    if (!rule) return
    const via = `by rule ${ruleName(rule)}`
    queue.answer(card, { choices: JSON.parse(rule.choices), via })
    if (card.route === 'dialog')
      mailbox.post(asker, {
        kind: 'notice',
        topic: via,
        text: `The owner's standing rule ${ruleName(rule)} answered ${card.id}:\n${quote(oneLine(card.question))}`,
      })
  })

  /** The rules that answering `card` for good would make. With `wide`, the one for all such that the card offers. */
  function draft(card: Card, wide: boolean, days: number): Omit<Rule, 'id' | 'disabled'>[] {
    if (!canMakeRule(card))
      throw new RostrumError('usage', `${card.id} cannot become a rule: it will not come again in the same form.`)
    if (!chosen(card).length || card.answer?.text)
      throw new RostrumError('usage', 'A rule gives a chosen option, not your own words.')
    if (wide && !card.offer) throw new RostrumError('usage', `${card.id} offers no rule for all such.`)
    const asker = registry.get(card.session)
    const answer = chosen(card)
      .map(({ label }) => label)
      .join(', ')
    return (wide && card.offer ? [card.offer] : scopesOf(card, asker)).map(
      ({ kind, target, repository, label, irreversible }) => ({
        ...{ kind, target, repository, company: card.company },
        asker: wide ? null : asker.key,
        critical: card.critical ? 1 : 0,
        irreversible: irreversible ? 1 : 0,
        choices: JSON.stringify(card.answer?.choices),
        expiresAt: clock() + days * DAY,
        text: [
          `Answer "${answer}" whenever ${wide ? 'any session' : asker.name}${card.company && ` of ${card.company}`} ${label}`,
          repository && ` in ${withTilde(repository)}`,
          `, for ${count(days, 'day')}.`,
          irreversible ? ' This reaches an irreversible action, at any commit.' : '',
          card.critical ? ' This reaches critical cards.' : '',
        ].join(''),
      }),
    )
  }

  function require(name: string): Rule {
    const rule = db.get<Rule>('SELECT * FROM rules WHERE id = ?', Number(name.replace(/^R-?/i, '')) || 0)
    if (!rule) throw new RostrumError('missing', `There is no rule ${name}.`, 'They are in: rostrum rules')
    return rule
  }

  return {
    match,
    draft,

    save(card: Card, wide: boolean, days: number): Rule[] {
      return draft(card, wide, days).map((row) => {
        const rule = { ...row, id: db.insert('rules', row), disabled: 0 } as const
        log.append('rule.made', `${ruleName(rule)} made from ${card.id}: ${rule.text}`)
        return rule
      })
    },

    list: () => db.all<Rule>('SELECT * FROM rules WHERE expiresAt > ? ORDER BY id', clock()),

    change(name: string, change: 'disable' | 'enable' | 'remove'): void {
      const rule = require(name)
      if (change === 'remove') db.run('DELETE FROM rules WHERE id = ?', rule.id)
      else db.update('rules', rule.id, { disabled: Number(change === 'disable') })
      log.append(`rule.${change}d`, `${ruleName(rule)} ${change}d: ${rule.text}`)
    },

    expire(): void {
      for (const rule of db.all<Rule>('DELETE FROM rules WHERE expiresAt <= ? RETURNING *', clock()))
        log.append('rule.expired', `${ruleName(rule)} has expired: ${rule.text}`)
    },
  }
}

export const viewRule = (rule: Rule) => ({
  id: ruleName(rule),
  text: rule.text,
  disabled: rule.disabled === 1,
  expiresAt: rule.expiresAt,
})
