import * as z from 'zod'
import { SECOND } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { operation, wordsUpTo } from '../sessions/operation.ts'
import { duration } from '../settings/duration.ts'
import { type Freezes, HELD_KINDS, kindsNamedIn } from './freezes.ts'

export const gateOperations = ({ freezes }: { freezes: Freezes }) => ({
  hold: operation({
    who: 'owner',
    input: z.object({
      words: wordsUpTo(LIMITS.note),
      kinds: z
        .array(z.enum(HELD_KINDS, `must be among ${HELD_KINDS.join(', ')}`))
        .min(1)
        .optional(),
      for: duration.optional(),
    }),
    request: ({ words }) => `put a standing hold on every session: "${words}"`,
    run: ({ words, kinds, for: seconds }) =>
      freezes.add(words, kinds ?? kindsNamedIn(words), seconds && seconds * SECOND),
  }),

  'hold.list': operation({ who: 'anyone', input: z.object({}), run: freezes.list }),

  'hold.lift': operation({
    who: 'owner',
    input: z.object({ id: z.string().optional() }),
    request: ({ id }) => `lift ${id ?? 'every standing hold'}`,
    run({ id }) {
      const lifted = freezes.lift(id)
      if (!lifted) throw new RostrumError('missing', `There is no standing hold${id ? ` ${id}` : ''}.`)
      return { lifted }
    },
  }),
})
