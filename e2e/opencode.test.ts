import { existsSync, mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { until } from '../src/testing/until.ts'
import { driver } from './engines/opencode.ts'
import { test as base } from './harness/fixture.ts'
import { call, say } from './harness/model.ts'
import { openWindow, prepare } from './harness/windows.ts'

const { shell, question } = driver
const test = base.extend({
  ready: async ({ world }, use) => {
    await prepare(world, driver)
    await world.up()
    await use(world)
  },
})

const MCP_SERVER = `require('node:readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { ...params, capabilities: { tools: {} }, serverInfo: { name: 'desk', version: '1' } },
    'tools/list': { tools: [{ name: 'list_notes', inputSchema: { type: 'object' } }] },
    'tools/call': { content: [{ type: 'text', text: 'Sent' }] },
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result }))
})`

const open = (world, { asks = false, ...more } = {}) =>
  openWindow(world, { ...driver, launch: (_, options) => driver.launch(world, { ...options, ...more }) }, { asks })
const sessions = async (world) => (await world.json('status')).sessions
const daemonPid = async (world) => (await world.json('status')).daemon.pid
const request = (world, text) =>
  until(() => world.model.requests.find(({ side, latest }) => !side && latest.includes(text)), { timeout: 40_000 })

test('opencode run can report but raises no card, and exits with no wait for npm', async ({ ready: world }) => {
  // The stray package would have npm look for its settings in the home folder.
  writeFileSync(join(world.home, 'package.json'), '{}')
  mkdirSync(join(world.home, '.opencode'))
  await world.up()
  const prompt = world.model.script(shell('rostrum link report --state done --text Ran'), say('Shall I go on?'))
  const options = { env: { ...world.env, PWD: world.repo }, cwd: world.repo, timeoutMs: 60_000 }
  const { code, stdout } = await run(join(world.bin, 'opencode'), ['run', prompt], options)
  expect([code, stdout.trim()]).toEqual([0, 'Shall I go on?'])
  expect((await world.rostrum('log')).stdout).toMatch(/Ran[\s\S]*ended\n/)
  expect(await world.json('cards', '--all')).toEqual([])
})

test('a dialog stays usable in its window, and its card closes', async ({ ready: world }) => {
  const window = await open(world, { asks: true })
  await window.run(question('Which database?', ['Postgres', 'SQLite']), shell('sleep 100'))
  const [picker] = await world.cards(1)
  await window.shows('Use SQLite')
  window.press('2')
  await world.settled(picker, 'dropped')
  await window.told('"SQLite"')
  const [permission] = await world.cards(1)
  await window.shows('Allow once')
  window.press('Enter')
  await world.settled(permission, 'dropped')
  await window.session({ state: 'working' })
})

test('a denial from the desk carries its words, and one in the window ends the turn', async ({ ready: world }) => {
  const window = await open(world, { asks: true })
  await window.run(shell('touch one'), [...say('Shall I try another?'), ...shell('touch two')])
  const [first] = await world.cards(1)
  await world.json('answer', first.id, '--text', 'Not that file')
  await window.told('Not that file')
  await world.settled(first, 'relayed')
  const [second] = await world.cards(1)
  await window.shows('Allow once')
  await sleep(500)
  window.press('Escape')
  await world.settled(second, 'dropped')
  await window.session({ state: 'idle' })
  expect(await world.json('cards')).toEqual([])
  expect(['one', 'two'].filter((name) => existsSync(join(world.repo, name)))).toEqual([])
})

test('a picker takes several picks after the daemon was killed, and mail still wakes', async ({ ready: world }) => {
  const window = await open(world)
  await window.run(question('Which checks?', ['Lint', 'Types', 'Tests'], { multiple: true }))
  const [card] = await world.cards(1)
  process.kill(await daemonPid(world), 'SIGKILL')
  await sleep(3000)
  await world.cards(1)
  await world.json('answer', card.id, 'Lint', 'Tests')
  await window.told('"Lint, Tests"')
  await world.settled(card, 'relayed')
  await world.json('send', (await window.session({ state: 'idle' })).name, 'Still there?')
  await window.told('Still there?')
})

test("a child session is a subagent: no row, no mail, and its dialog is its parent's card", async ({
  ready: world,
}) => {
  const window = await open(world, { asks: true })
  const prompt = world.model.script(shell('echo child-$((1+1))'), say('Should I continue?'))
  await window.run(call('task', { description: 'Look around', prompt, subagent_type: 'general' }))
  const [card] = await world.cards(1)
  const { name } = await window.session({ state: 'waiting' })
  expect(card.session).toBe(name)
  await world.json('send', name, 'For the parent')
  await sleep(5000)
  await world.json('answer', card.id, 'allow')
  expect((await request(world, 'child-2')).all).not.toMatch(/For the parent|House rules/)
  await window.told('For the parent')
  await window.session({ state: 'idle' })
  expect(await sessions(world)).toHaveLength(1)
  expect(await world.json('cards', '--all')).toHaveLength(1)
})

test('two sessions of one window keep their own mail and reports, and end with it', async ({ ready: world }) => {
  const window = await open(world)
  await window.type('/new')
  await window.shows('Ask anything')
  await window.run(shell('true'))
  await until(async () => (await sessions(world)).length === 2)
  await world.json('send', (await window.session()).name, world.model.script(driver.report('From the first')))
  await until(async () => (await window.session()).report?.text === 'From the first')
  expect((await sessions(world)).filter(({ report }) => report)).toHaveLength(1)
  await window.type('/exit')
  await until(async () => (await sessions(world)).every(({ state }) => state === 'ended'))
})

test('mail leaves a session in plan mode', async ({ ready: world }) => {
  const window = await open(world, { args: ['--agent', 'plan'] })
  await world.json('send', (await window.session()).name, 'Think it over')
  expect((await window.told('Think it over')).latest).toMatch(/plan mode/i)
  await window.shows('Think it over')
})

test('Esc ends the turn with no card, and the owner can still wake it', async ({ ready: world }) => {
  const window = await open(world)
  await window.run([...say('Shall I wait?'), ...shell('touch begun; sleep 100')])
  await until(() => existsSync(join(world.repo, 'begun')))
  window.press('Escape')
  await window.shows('again to interrupt')
  window.press('Escape')
  const { name } = await window.session({ state: 'idle' })
  expect(await world.json('cards', '--all')).toEqual([])
  await world.json('send', name, 'Carry on')
  await window.told('Carry on')
})

test('the rules come again after compaction, and a session outlives a reload', async ({ ready: world }) => {
  const window = await open(world)
  const { name, pid } = await window.session()
  await window.type('/compact')
  await window.shows('A summary')
  await sleep(1000)
  process.kill(pid, 'SIGUSR2')
  await until(async () => (await world.rostrum('log')).stdout.includes('is back'))
  await world.json('send', name, 'After all that')
  expect((await request(world, 'After all that')).latest).toContain('House rules')
})

test('a decision desk asks the cards in its own picker', async ({ ready: world }) => {
  const [asker, desk] = [await open(world), await open(world)]
  await asker.run(say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
  const [card] = await world.cards(1)
  await desk.type(`/decision-desk ${world.model.script(shell('rostrum cards claim'), question('?', ['a', 'b']))}`)
  await desk.shows('Postgres (Recommended)')
  await sleep(500)
  desk.press('2')
  await asker.told('SQLite')
  await world.settled(card, 'relayed')
  expect(await world.json('cards', '--all')).toHaveLength(1)
})

test('with a daemon that hangs only a held action is refused, and with Rostrum off nothing is', async ({
  ready: world,
}) => {
  const window = await open(world)
  const pid = await daemonPid(world)
  process.kill(pid, 'SIGSTOP')
  try {
    await window.run(shell('touch pushed; git push origin main'), shell('echo hung-$((1+1))'))
    await window.told('hung-2')
    expect(existsSync(join(world.repo, 'pushed'))).toBe(false)
  } finally {
    process.kill(pid, 'SIGCONT')
  }
  await world.rostrum('off')
  await window.run(shell('echo off-$((1+1))'))
  expect((await window.told('off-2')).latest.trim()).toBe('off-2')
  expect(existsSync(join(world.home, '.rostrum/daemon.sock'))).toBe(false)
})

test('a plugin that no longer loads is silent, and doctor says so', async ({ ready: world }) => {
  writeFileSync(join(world.home, '.rostrum/engines/opencode/plugin.mjs'), 'not JavaScript')
  expect((await world.rostrum('doctor')).stdout).toMatch(/FAIL.*opencode plugin/)
  const pane = await driver.launch(world, {})
  await pane.type(world.model.script(shell('echo fine-$((1+1))')))
  await request(world, 'fine-2')
  expect(pane.screen()).not.toMatch(/plugin/i)
})

test("a conductor's message is tagged, shown, read once and never the owner's typing", async ({ ready: world }) => {
  const [child, conductor] = [await open(world), await open(world)]
  await conductor.run(shell('rostrum link open'))
  const [link] = /cl-\w+/.exec((await conductor.told('To join it')).latest)
  await child.run(shell(`rostrum link join --link ${link}`), say('Should I use Postgres or SQLite?'))
  await world.cards(1)
  const { name, task } = await child.session()
  await conductor.run(shell(`rostrum send ${name} 'Rebase first'`))
  const { latest } = await child.told('Rebase first')
  expect(latest).toMatch(/^\[rostrum\]/)
  expect(latest.split('Rebase first')).toHaveLength(2)
  await child.shows('Rebase first')
  await child.session({ task, undelivered: 0 })
})

test('with --auto, a prompt that the window answers leaves no card open', async ({ ready: world }) => {
  const window = await open(world, { asks: true, args: ['--auto'] })
  await window.run(shell('true'), shell('echo auto-$((1+1))'))
  await window.told('auto-2')
  await window.session({ state: 'idle' })
  expect(await world.json('cards')).toEqual([])
})

test('a patch and an MCP tool are named on their cards, and a notice joins their results', async ({ ready: world }) => {
  const server = join(world.home, 'server.cjs')
  writeFileSync(server, MCP_SERVER)
  const provider = { mock: { models: { 'gpt-5': { tool_call: true } } } }
  const mcp = { my_desk: { type: 'local', command: ['node', server] } }
  const permission = { edit: 'ask', 'my_desk_*': 'ask' }
  const window = await open(world, { config: { model: 'mock/gpt-5', provider, mcp, permission } })
  const patchText = '*** Begin Patch\n*** Add File: new.txt\n+hello\n*** End Patch'
  await window.run(call('apply_patch', { patchText }), call('my_desk_list_notes', {}))
  for (const expected of ['apply_patch ~/shop/new.txt', 'Use my_desk: list_notes']) {
    const [card] = await world.cards(1)
    expect(card.question).toBe(expected)
    await world.up('--note', `Before ${card.id}`)
    await world.json('answer', card.id, 'allow')
    await window.told(`Before ${card.id}`)
    await world.settled(card, 'relayed')
  }
})
