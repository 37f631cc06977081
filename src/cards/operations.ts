import * as z from 'zod'
import { LIMITS } from '../base/limits.ts'
import { operation, sees, textUpTo, wordsUpTo } from '../sessions/operation.ts'
import type { Registry } from '../sessions/registry.ts'
import type { Asks } from './asks.ts'
import type { Card } from './card.ts'
import { type Claims, TRAYS } from './claims.ts'
import type { Queue } from './queue.ts'
import type { Relay } from './relay.ts'
import { viewCard } from './view.ts'

const MOST_LISTED = 1000

interface Deps {
  registry: Registry
  queue: Queue
  asks: Asks
  relay: Relay
  claims: Claims
}

export function cardOperations({ registry, queue, asks, relay, claims }: Deps) {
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
      input: z.object({
        id: z.string(),
        choices: z.array(z.string()).default([]),
        text: wordsUpTo(LIMITS.message).optional(),
      }),
      run: ({ id, choices, text }) => view(queue.answer(queue.require(id), { choices, text, via: 'on the desk' })),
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
