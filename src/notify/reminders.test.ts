import { expect, test } from 'vitest'
import { MINUTE, SECOND } from '../base/clock.ts'
import { pathsIn } from '../base/paths.ts'
import { createCore } from '../daemon/core.ts'
import { scratch } from '../testing/scratch.ts'
import { createReminders } from './reminders.ts'

function desk() {
  let now = 0
  const core = createCore(pathsIn(scratch()), () => now)
  const session = core.registry.adopt({ engine: 'claude', id: 'a' })
  const sent = []
  const step = createReminders({ ...core, notify: async (text) => void sent.push(text) })
  return {
    raise: (more = {}) =>
      core.queue.raise(session, { kind: 'ask', route: 'mail', question: 'A private question?', ...more }),
    drop: (card) => core.queue.drop(card, 'gone'),
    async after(ms) {
      now += ms
      await step()
      return sent.splice(0)
    },
  }
}

test('several cards are one notification after twenty seconds, with the count only, and one reminder', async () => {
  const { raise, after } = desk()
  raise()
  expect(await after(10 * SECOND)).toEqual([])
  raise()
  expect(await after(10 * SECOND)).toEqual(['2 cards waiting for you'])
  expect(await after(4 * MINUTE)).toEqual([])
  expect(await after(MINUTE)).toEqual(['2 cards waiting for you'])
  expect(await after(60 * MINUTE)).toEqual([])
})

test('a critical card notifies at once; one that adoption found, or that closed in time, never', async () => {
  const { raise, drop, after } = desk()
  raise({ quiet: true })
  drop(raise())
  expect(await after(10 * MINUTE)).toEqual([])
  raise({ critical: true })
  expect(await after(0)).toEqual(['2 cards waiting for you'])
})
