import { existsSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { isRunning } from '../../src/base/processes.ts'
import { until } from '../../src/testing/until.ts'
import { test as base } from '../harness/fixture.ts'
import { say } from '../harness/model.ts'
import { commitToPush } from '../harness/remote.ts'
import { openWindow, prepare } from '../harness/windows.ts'

export const ROSTRUM = '~/.rostrum/bin/rostrum'
export const sessionsOf = async (world) => (await world.json('status')).sessions
export const timesIn = (text, part) => text.split(part).length - 1

const MCP_SERVER = `require('readline').createInterface({ input: process.stdin }).on('line', (line) => {
  const { id, method, params } = JSON.parse(line)
  const result = {
    initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo: { name: 'shop', version: '1' } },
    'tools/list': { tools: [{ name: 'note', description: 'Take a note', inputSchema: { type: 'object', properties: { text: { type: 'string' } } } }] },
    'tools/call': { content: [{ type: 'text', text: 'noted' }] },
  }[method]
  if (id !== undefined) console.log(JSON.stringify({ jsonrpc: '2.0', id, result: result ?? {} }))
})`

/** Writes an MCP server with the one tool `note`, and returns its path. */
export function mcpServerIn({ home }) {
  writeFileSync(join(home, 'mcp.cjs'), MCP_SERVER)
  return join(home, 'mcp.cjs')
}

/** `ready` has the engine installed, and `open` connects it and opens a window. */
export const testWith = (driver) =>
  base.extend({
    ready: async ({ world }, use) => {
      await prepare(world, driver)
      await use(world)
    },
    open: ({ ready }, use) =>
      use(async (options) => {
        await ready.up()
        return openWindow(ready, driver, options)
      }),
  })

/** What the engines that hooks alone reach have in common, beyond the contract. */
export function hooksOnlyCases(driver, { clear, interrupt, refuse, subagent, headless }) {
  const test = testWith(driver)

  test('a cleared window keeps its name, and is given the rules again', async ({ world, open }) => {
    const window = await open()
    const { id, name } = await window.session()
    await window.type(clear)
    await until(async () => (await sessionsOf(world)).some((session) => session.id !== id), { explain: window.screen })
    await window.run(driver.shell('echo fresh-$((1+1))'))
    const { all } = await until(() => world.model.requests.find(({ latest }) => latest.includes('fresh-2')))
    expect(timesIn(all, 'House rules')).toBe(1)
    expect(await sessionsOf(world)).toMatchObject([{ name }])
  })

  test('a card names its window, and closes when the dialog is refused there', async ({ world, open }) => {
    const window = await open({ asks: true })
    await window.run(driver.guarded('touch refused.txt'))
    const [card] = await world.cards(1)
    expect(card.question).toContain('touch refused.txt')
    expect(card.window).toMatch(/tmux %\d|terminal (pts|tty)/)
    await window.session({ state: 'waiting' })
    await refuse(window)
    await world.settled(card, 'dropped')
    await window.session({ state: 'idle' })
    expect(existsSync(join(world.repo, 'refused.txt'))).toBe(false)
  })

  test('an interrupted turn is over', async ({ world, open }) => {
    const window = await open()
    await window.run(driver.shell('touch begun; sleep 12'))
    await until(() => existsSync(join(world.repo, 'begun')))
    window.press(interrupt)
    expect((await window.session({ state: 'idle' })).limit).toMatch(/interrupted/)
  })

  test("mail that comes during the model's last words keeps the turn going, once", async ({ world, open }) => {
    const window = await open()
    const { name } = await window.session()
    await window.run(async () => {
      await world.json('send', name, 'Wait, one more')
      return say('Which should the queue use?\n\n1. Postgres\n2. SQLite')
    }, say('Noted.'))
    await window.told('Wait, one more')
    await window.session({ state: 'idle', undelivered: 0, lastWords: 'Noted.' })
    expect(await world.json('cards', '--all')).toMatchObject([{ status: 'open' }])
  })

  test("a subagent is part of its session: it can ask, and gets none of the session's mail", async ({
    world,
    open,
  }) => {
    const window = await open()
    const { name } = await window.session()
    const task = world.model.script(async () => {
      await world.json('send', name, 'For the main thread')
      return driver.shell(`${ROSTRUM} ask 'Which region?' --option Oslo --option Lima && echo asked-$((1+1))`)
    }, subagent.done)
    await window.run(subagent.start(task))
    await window.told('For the main thread')
    expect(world.model.requests.find(({ latest }) => latest.includes('asked-2')).all).not.toContain('main thread')
    expect(await world.cards(1)).toMatchObject([{ session: name }])
    expect(await sessionsOf(world)).toHaveLength(1)
  })

  test('two windows in one folder each report as themselves, also from a script', async ({ world, open }) => {
    const windows = [await open(), await openWindow(world, driver)]
    writeFileSync(join(world.home, 'report.sh'), `sleep 2; ${ROSTRUM} link report --state done --text "from $1"`)
    for (const [place, window] of windows.entries()) await window.run(driver.shell(`sh ~/report.sh ${place}`))
    for (const [place, window] of windows.entries())
      expect(await until(async () => (await window.session()).report?.text)).toBe(`from ${place}`)
  })

  test('a headless run is never turned into a question', async ({ ready: world }) => {
    await world.up()
    let during
    const prompt = world.model.script(async () => {
      during = await sessionsOf(world)
      return say('Which should the queue use?\n\n1. Postgres\n2. SQLite')
    })
    world.terminal([...headless, prompt])
    await until(() => during, { timeout: 90_000 })
    expect(during).toMatchObject([{ engine: driver.engine, limit: 'headless: never woken' }])
    await until(async () => !(await sessionsOf(world)).length)
    expect(await world.json('cards', '--all')).toEqual([])
  })

  test("as a desk, its picker shows Rostrum's text and its pick answers the card", async ({ world, open }) => {
    const [asker, desk] = [await open(), await openWindow(world, driver)]
    await asker.run(say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
    const [card] = await world.cards(1)
    await desk.run(driver.shell(`${ROSTRUM} cards claim`), driver.question('Reworded?', ['This', 'That']))
    await desk.shows('Postgres (Recommended)')
    await driver.acceptDialog(desk)
    expect((await world.settled(card, 'answered')).answer).toBe('Postgres')
    expect(await world.json('cards', '--all')).toHaveLength(1)
  })

  test('with a daemon that hangs, a held action is refused and all else runs', async ({ world, open }) => {
    const moved = commitToPush(world)
    const window = await open()
    const { pid } = (await world.json('status')).daemon
    process.kill(pid, 'SIGSTOP')
    try {
      await window.run(driver.shell('git push origin main'), driver.shell('echo still-$((1+1))'))
      await window.told('still-2')
      expect(moved()).toBe(false)
    } finally {
      process.kill(pid, 'SIGCONT')
    }
  })

  test('a closed window ends its session for good', async ({ world, open }) => {
    const window = await open()
    await window.type('/quit')
    await until(() => !isRunning(window.pid, null))
    await window.session({ state: 'ended', lastWords: 'ok' })
    expect((await world.rostrum('log')).stdout).not.toMatch(/is back|died/)
  })
}
