import * as z from 'zod'
import { LIMITS } from '../base/limits.ts'
import { operation, sees, textUpTo, wordsUpTo } from '../sessions/operation.ts'
import type { Registry } from '../sessions/registry.ts'
import type { Asks } from './asks.ts'
import type { Card } from './card.ts'
import { choicesFor } from './choices.ts'
import { type Claims, TRAYS } from './claims.ts'
import type { Queue } from './queue.ts'
import type { Relay } from './relay.ts'
import { LONGEST_RULE_DAYS, type Rules, viewRule } from './rules.ts'
import { viewCard } from './view.ts'

const MOST_LISTED = 1000

const choosing = { id: z.string(), choices: z.array(z.string()).default([]) }
const rule = z.object({
  wide: z.boolean().default(false),
  days: z
    .number()
    .positive()
    .max(LONGEST_RULE_DAYS, `may last ${LONGEST_RULE_DAYS} days at most`)
    .default(LONGEST_RULE_DAYS),
})

interface Deps {
  registry: Registry
  queue: Queue
  asks: Asks
  relay: Relay
  claims: Claims
  rules: Rules
  /** Reopens a refused hold for a go. */
  overturn(card: Card): Card
}

export function cardOperations({ registry, queue, asks, relay, claims, rules, overturn }: Deps) {
  const view = (card: Card) => viewCard(card, registry.get(card.session))

  return {
    cards: operation({
      who: 'anyone',
      input: z.object({ all: z.boolean().default(false) }),
      run({ all }, { caller }) {
        const closed = all ? queue.all(MOST_LISTED).filter(({ status }) => status !== 'open') : []
        return [...queue.open(), ...closed].filter((card) => sees(caller, card)).map(view)
      },
    }),

    ask: operation({
      tool: {
        name: 'ask',
        description: 'Ask the owner once, with the recommended option first. The answer comes later, as mail.',
      },
      who: 'agent',
      input: z.object({
        question: wordsUpTo(LIMITS.question),
        options: z
          .array(wordsUpTo(LIMITS.option))
          .max(LIMITS.options, `are more than the limit of ${LIMITS.options}`)
          .refine((labels) => new Set(labels).size === labels.length, 'must differ from each other')
          .default([]),
        context: textUpTo(LIMITS.message).optional(),
        critical: z.boolean().default(false),
      }),
      run: (input, { caller }) => view(asks.ask(caller.session, input)),
    }),

    answer: operation({
      who: 'owner',
      input: z.object({ ...choosing, text: wordsUpTo(LIMITS.message).optional(), rule: rule.optional() }),
      run({ id, choices, text, rule }) {
        const card = queue.require(id)
        const overturns =
          card.kind === 'hold' && card.status !== 'open' && choices.length === 1 && /^go$/i.test(choices[0] ?? '')
        const answered = queue.answer(overturns ? overturn(card) : card, { choices, text, via: 'on the desk' })
        if (rule) rules.save(answered, rule.wide, rule.days)
        return view(answered)
      },
    }),

    'rules.preview': operation({
      who: 'owner',
      input: z.object({ ...choosing, rule }),
      run({ id, choices, rule }) {
        const card = queue.require(id)
        const answer = { choices: choicesFor(card, choices), via: '' }
        return rules.draft({ ...card, answer }, rule.wide, rule.days).map(({ text }) => text)
      },
    }),

    rules: operation({
      who: 'anyone',
      input: z.object({}),
      run: (_, { caller }) =>
        rules
          .list()
          .filter((each) => sees(caller, each))
          .map(viewRule),
    }),

    'rules.change': operation({
      who: 'owner',
      input: z.object({ id: z.string(), change: z.enum(['disable', 'enable', 'remove']) }),
      request: ({ id, change }) => `${change} the rule ${id}`,
      run: ({ id, change }) => rules.change(id, change),
    }),

    drop: operation({
      who: 'owner',
      input: z.object({ id: z.string(), note: textUpTo(LIMITS.note).optional() }),
      run: ({ id, note }) => view(relay.dismiss(queue.require(id), note)),
    }),

    'cards.claim': operation({
      who: 'agent',
      input: z.object({ tray: z.enum([...TRAYS, 'all'], `must be one of ${TRAYS.join(', ')} or all`).optional() }),
      run: ({ tray }, { caller }) => claims.claim(caller.session, tray).map(({ id }) => id),
    }),

    'cards.release': operation({
      who: 'agent',
      input: z.object({}),
      run: (_, { caller }) => claims.release(caller.session),
    }),
  }
}
