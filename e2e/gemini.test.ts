import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { until } from '../src/testing/until.ts'
import { driver } from './engines/gemini.ts'
import { hooksOnlyCases, mcpServerIn, ROSTRUM, sessionsOf, testWith, timesIn } from './engines/grok-gemini-cases.ts'
import { call, say } from './harness/model.ts'
import { openWindow } from './harness/windows.ts'

const test = testWith(driver)

hooksOnlyCases(driver, {
  clear: '/clear',
  interrupt: 'Escape',
  async refuse(window) {
    await window.shows('● 1.')
    window.press('Escape')
  },
  subagent: {
    start: (prompt) => call('invoke_agent', { agent_name: 'generalist', prompt }),
    done: call('complete_task', { result: { response: 'Done.' } }),
  },
  headless: ['gemini', '-p'],
})

function addSettings(world, more) {
  const [file] = driver.configFiles(world)
  writeFileSync(file, readFileSync(file, 'utf8').replace('{', `${JSON.stringify(more).slice(0, -1)},`))
}

test("asking still needs Gemini's own permission, and the command is left as it was", async ({ world, open }) => {
  const window = await open({ asks: true })
  const { name } = await window.session()
  const command = `${ROSTRUM} ask 'Which region?' --option Oslo --option Lima`
  await window.run(driver.shell(command))
  const [permission] = await world.cards(1)
  expect(permission).toMatchObject({ kind: 'permission', question: `Run ${command}` })
  // The daemon that heard of the call is not the one that gets the question.
  process.kill((await world.json('status')).daemon.pid, 'SIGKILL')
  await driver.acceptDialog(window)
  await world.settled(permission, 'dropped')
  expect(await world.cards(1)).toMatchObject([{ kind: 'ask', session: name }])
})

test('each dialog of a batch is a card for its own call', async ({ ready: world, open }) => {
  addSettings(world, { mcpServers: { shop: { command: 'node', args: [mcpServerIn(world)] } } })
  const window = await open({ asks: true })
  await window.run([...call('mcp_shop_note', { text: 'hi' }), ...driver.write('a.txt', 'a\n')])
  const asked = []
  for (const _ of [1, 2]) {
    const [card] = await until(async () => {
      const cards = await world.json('cards')
      return cards.length && cards
    })
    asked.push(card.question)
    await driver.acceptDialog(window)
    await world.settled(card, 'dropped')
  }
  expect(asked).toEqual(['Use shop: note', 'write_file ~/shop/a.txt'])
  await window.session({ state: 'idle' })
})

test('with only its script gone, a hook neither blocks nor shows', async ({ world, open }) => {
  const window = await open()
  rmSync(join(world.home, '.rostrum/engines/gemini/hook.sh'))
  await window.run(driver.shell('touch ran.txt'))
  await until(() => existsSync(join(world.repo, 'ran.txt')), { explain: window.screen })
  expect(window.screen()).not.toMatch(/hook.*(failed|error)|blocked/i)
})

test('doctor says when the settings switch the hooks off', async ({ ready: world }) => {
  await world.up()
  expect(readFileSync(driver.configFiles(world)[0], 'utf8')).toContain('// Gemini CLI allows comments here')
  addSettings(world, { hooksConfig: { disabled: ['rostrum'] } })
  expect((await world.rostrum('doctor')).stdout).toMatch(/FAIL.*hooksConfig.disabled lists rostrum/)
})

test('a session keeps its id when a fallback to another model makes Gemini change it', async ({ world, open }) => {
  const first = await open()
  await first.run(driver.shell('true'))
  await first.told('Process Group')
  // A second window asks for a summary of the first, which the scripted model refuses, and so it falls back.
  const window = await openWindow(world, driver)
  const { id } = await window.session()
  await window.run(driver.shell('sleep 2'), driver.report('Still me'))
  await until(async () => (await window.session({ id })).report)
  expect(await sessionsOf(world)).toHaveLength(2)
})

test('mail that Esc took out of the conversation comes again with the next prompt', async ({ world, open }) => {
  const window = await open()
  await world.json('send', (await window.session()).name, 'Do not lose this')
  await window.run(async () => {
    window.press('Escape')
    await window.session({ state: 'idle' })
    return say('Too late.')
  })
  await window.shows('Request cancelled')
  await window.session({ state: 'idle' })
  window.press('C-u')
  await window.type('Once more')
  expect(timesIn((await window.told('Once more')).all, 'Do not lose this')).toBe(1)
})
