import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { until } from '../../src/testing/until.ts'
import { bash, call, picker, say } from './model.ts'

/** Three windows are open before `start` runs. Each asks in its own way, and `pressFirst` answers the card in front. */
export async function doesTheMainJob(
  world,
  start,
  pressFirst = async ({ id, options }) => world.json('answer', id, options[0].id),
) {
  const windows = [await world.claude(), await world.claude(), await world.claude()]
  await start()
  for (const window of windows) await window.session({ connected: true })

  const [picking, asking, permitting] = windows
  await picking.run(call('AskUserQuestion', { questions: [picker('Which database?', ['Postgres', 'SQLite'])] }))
  await world.cards(1)
  await asking.run(
    say('The migration fails on 41 rows. How should I handle them?\n\n1. Delete the rows\n2. Keep the column nullable'),
  )
  await world.cards(2)
  await permitting.run(bash('touch permitted.txt'))
  const cards = await world.cards(3)
  expect(cards.map(({ kind }) => kind)).toEqual(['picker', 'prose', 'permission'])

  for (const card of cards) await pressFirst(card)
  await picking.told('"Which database?"="Postgres"')
  const relay = await asking.told('Delete the rows')
  expect(relay.latest).toMatch(/\[rostrum\] You asked the owner \(D-2-\w+\):\n> How should I handle them\?/)
  await until(() => existsSync(join(world.repo, 'permitted.txt')))
  for (const card of cards) await world.settled(card, 'relayed')
  for (const window of windows) await window.session({ state: 'idle', undelivered: 0 })
}
