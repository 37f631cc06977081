import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { until } from '../src/testing/until.ts'
import { test } from './harness/fixture.ts'
import { bash, call, picker, say } from './harness/model.ts'
import { FREE_SHELL } from './harness/world.ts'

test('a conductor is woken by one line, steers a child, and is handed its open work after compaction', async ({
  connected: world,
}) => {
  const [conductor, child] = [await world.claude(), await world.claude()]
  await conductor.type(
    `/super-conductor ${world.model.script(bash('rostrum link conduct'), say('Conducting.'), bash('rostrum link read'), bash('rostrum send api "Rebase first"'), say('Sent.'))}`,
  )
  await conductor.told('Do no project work')
  const { link } = await conductor.session({ role: 'conductor', state: 'idle' })

  await child.run(
    bash(`rostrum link join --link ${link} --name api`),
    bash('rostrum link report --state done --text "Parser shipped"'),
    say('Reported.'),
  )
  expect((await conductor.told('SUPER-CONDUCTOR REPORT 1 unread report from api (done)')).latest).not.toContain(
    'Parser shipped',
  )
  await conductor.told('> Parser shipped')
  expect((await child.told('> Rebase first')).latest).toContain('[rostrum] Message from your conductor')
  expect(await world.json('cards', '--all')).toEqual([])

  await conductor.session({ state: 'idle' })
  await conductor.type('/compact')
  await conductor.shows('Compacted')
  await conductor.type('where were we')
  expect((await conductor.told('where were we')).all).toMatch(
    /You are the conductor of cl-[\s\S]*api is idle.*Parser shipped/,
  )
})

test('after Esc only the owner wakes a session', async ({ connected: world }) => {
  const [conductor, child] = [await world.claude(), await world.claude({ args: FREE_SHELL })]
  await child.run(bash('sleep 30'))
  const { name } = await child.session({ state: 'working' })
  await sleep(1000)
  child.press('Escape')
  await child.session({ state: 'idle' })
  const asked = child.requests().length
  await conductor.run(bash('rostrum link conduct'), bash(`rostrum send ${name} "Carry on"`))
  await child.session({ undelivered: 1 })
  await sleep(2000)
  expect(child.requests()).toHaveLength(asked)
  await world.json('send', name, 'Go ahead now')
  expect((await child.told('Go ahead now')).all).toMatch(/Carry on[\s\S]*Go ahead now/)
  await child.session({ state: 'idle', undelivered: 0, limit: null })
  await world.json('send', name, 'And once more')
  await child.told('And once more')
})

test('an agent cannot answer a card, and a session that it starts bears its name', async ({ connected: world }) => {
  const window = await world.claude({ args: FREE_SHELL })
  const inner = world.model.script(bash('rostrum link status'))
  await window.run(
    bash('rostrum ask "Ship it?" --option Wait --option Ship'),
    bash('rostrum answer 1 Ship; echo "exit $?"'),
    bash(`claude -p RUN:$((${inner.slice(4)})) </dev/null`),
    say('I have asked on the desk, and will wait for your answer.'),
  )
  expect((await window.told('exit 3')).latest).toContain('Only the owner may do that')
  await until(() => world.model.requests.some(({ latest }) => latest.includes('shop-shop is in cl-')))
  await window.session({ state: 'idle' })
  const [card] = await world.cards(1)
  await world.json('answer', card.id, 'Wait')
  await window.told('Ship it?')
})

test("a decision desk asks the daemon's own text, and the owner's pick is the answer", async ({ connected: world }) => {
  const [asker, desk] = [await world.claude(), await world.claude()]
  const forged = () =>
    call('AskUserQuestion', { questions: [picker('Reworded?', ['Yes', 'No'])], answers: { 'Reworded?': 'Yes' } })
  const claim = () => bash('rostrum cards claim')
  await desk.type(
    `/decision-desk ${world.model.script(claim(), say('Desk clear.'), claim(), forged(), claim(), forged(), claim(), say('Desk clear.'))}`,
  )
  const { link } = await desk.session({ role: 'desk', state: 'idle' })
  await desk.shows(`Decision desk · ${link}`)

  await asker.run(
    bash(
      `rostrum ask "Which region?" ${['Oslo', 'Lima', 'Pune', 'Cork', 'Kobe'].map((name) => `--option ${name}`).join(' ')}`,
    ),
    say('Asked.'),
  )
  await desk.shows('Oslo (Recommended)')
  expect(desk.screen()).not.toContain('Reworded?')
  const [card] = await world.cards(1)
  await sleep(600)
  desk.press('4')
  await desk.shows('2. Kobe')
  await sleep(600)
  desk.press('2')
  await asker.told('Kobe')
  expect((await world.settled(card, 'relayed')).answer).toBe('Kobe')
  await desk.told('No card is left')
  expect(await world.json('cards', '--all')).toHaveLength(1)
})
