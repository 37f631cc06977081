import { appendFileSync, readFileSync, readlinkSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { until } from '../src/testing/until.ts'
import { driver } from './engines/grok.ts'
import { hooksOnlyCases, mcpServerIn, sessionsOf, testWith, timesIn } from './engines/grok-gemini-cases.ts'
import { call, say } from './harness/model.ts'
import { openWindow } from './harness/windows.ts'

const test = testWith(driver)

hooksOnlyCases(driver, {
  clear: '/new',
  interrupt: 'C-c',
  async refuse(window) {
    await window.shows('No, reject')
    window.press('C-c')
  },
  subagent: {
    start: (prompt) => call('spawn_subagent', { prompt, description: 'Help', background: false }),
    done: say('Done.'),
  },
  headless: ['grok', '-p'],
})

/** Connects Claude Code through command hooks, which `up` picks when it cannot try the mod, and tallies Grok's runs of them. */
async function upWithClaudeHooks(world) {
  const [link, claude] = [join(world.bin, 'claude'), readlinkSync(join(world.bin, 'claude'))]
  rmSync(link)
  await world.up()
  const marketplace = join(world.home, '.rostrum/engines/claude')
  const hooks = join(marketplace, 'rostrum/hooks')
  const tally = join(world.home, 'tally')
  const script = readFileSync(join(hooks, 'hook.sh'), 'utf8')
  writeFileSync(join(hooks, 'hook.sh'), script.replace('\n', `\necho $GROK_HOOK_EVENT >>${tally}\n`))
  for (const args of [
    ['marketplace', 'add', marketplace],
    ['install', 'rostrum@rostrum'],
  ])
    expect((await run(claude, ['plugin', ...args], { env: world.env, cwd: world.home })).code).toBe(0)
  const settings = join(world.home, '.claude/settings.json')
  const inSettings = readFileSync(join(hooks, 'hooks.json'), 'utf8').replace(/\$\{CLAUDE_PLUGIN_ROOT\}\/hooks/g, hooks)
  // Grok lists the plugin's hooks but does not run them. It does run those in Claude Code's settings.
  writeFileSync(settings, JSON.stringify({ ...JSON.parse(readFileSync(settings, 'utf8')), ...JSON.parse(inSettings) }))
  return () => readFileSync(tally, 'utf8')
}

async function countsOnce(world, tally) {
  const window = await openWindow(world, driver)
  const { name } = await window.session()
  await world.json('send', name, 'Said once')
  await window.run(driver.shell('true'), say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
  await world.cards(1)
  await window.session({ state: 'idle', undelivered: 0 })
  const { all } = window.requests().at(-1)
  expect(tally()).toContain('post_tool_use')
  expect([timesIn(all, 'Said once'), timesIn(all, 'House rules')]).toEqual([1, 1])
  expect(await sessionsOf(world)).toMatchObject([{ engine: 'grok' }])
  expect(await world.json('cards', '--all')).toHaveLength(1)
}

test("with Claude Code's command hooks in the same home, each event counts once", async ({ ready: world }) => {
  await countsOnce(world, await upWithClaudeHooks(world))
})

test("with only Claude Code's command hooks, it is still known as Grok", async ({ ready: world }) => {
  const tally = await upWithClaudeHooks(world)
  rmSync(join(world.home, '.grok/hooks/rostrum.json'))
  await countsOnce(world, tally)
})

test('open windows are found with what they ask, and connect when their hooks are reloaded', async ({
  ready: world,
}) => {
  const [asking, picking] = [await openWindow(world, driver), await openWindow(world, driver)]
  await asking.run(driver.shell('true'), say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
  await picking.run(driver.question('Which region?', ['Oslo', 'Lima']))
  await asking.shows('SQLite')
  await picking.shows('Use Oslo')
  await world.up()
  const cards = await world.cards(2)
  await asking.session({ connected: false, state: 'idle', pid: asking.pid })
  await picking.session({ connected: false, state: 'waiting' })
  await driver.acceptDialog(picking)
  await world.settled(
    cards.find(({ kind }) => kind === 'picker'),
    'dropped',
  )

  await asking.type('/hooks')
  await asking.shows('reload')
  asking.press('r')
  await asking.shows('Global hooks')
  asking.press('Escape')
  await until(() => !asking.screen().includes('reload'), { explain: asking.screen })
  await asking.run(driver.shell('true'))
  await asking.told('House rules')
  await asking.session({ connected: true })
})

test('a killed window is marked dead', async ({ open }) => {
  const window = await open()
  process.kill(window.pid, 'SIGKILL')
  await window.session({ state: 'dead' })
})

test('the rules come again after compaction', async ({ world, open }) => {
  const window = await open()
  await window.run(driver.shell('true'))
  await window.told('House rules')
  await window.session({ state: 'idle' })
  await window.type('/compact')
  await until(() => /compact(ed|ion complete)/i.test(window.screen()), { explain: window.screen })
  await window.run(driver.shell('echo after-$((1+1))'))
  const { latest } = await until(() => world.model.requests.find(({ latest }) => latest.includes('after-2')))
  expect(latest).toContain('House rules')
})

test("a card shows an MCP call's own arguments, and the path of a write too large for a hook", async ({
  ready: world,
  open,
}) => {
  const config = join(world.home, '.grok/config.toml')
  appendFileSync(config, `\n[mcp_servers.shop]\ncommand = "node"\nargs = ["${mcpServerIn(world)}"]\n`)
  appendFileSync(config, '\n[permission]\nask = ["Edit"]\n')
  const window = await open({ asks: true })
  await window.run(
    call('use_tool', { tool_name: 'shop__note', tool_input: { text: 'hi' } }),
    call('write', { content: 'line\n'.repeat(60_000), file_path: 'big.txt' }),
  )
  const [mcp] = await world.cards(1)
  expect([mcp.question, mcp.context]).toEqual(['Use shop: note', '```json\n{\n  "text": "hi"\n}\n```'])
  await driver.acceptDialog(window)
  await world.settled(mcp, 'dropped')
  expect(await world.cards(1)).toMatchObject([{ question: 'write ~/shop/big.txt' }])
})

test("an agent started from Grok's dashboard is a second session in the same window", async ({ world, open }) => {
  const window = await open()
  await window.type('/dashboard')
  await window.shows('Dispatch')
  await window.run(driver.report('From the dashboard'))
  await until(async () => (await sessionsOf(world))[1]?.report, { explain: window.screen })
  expect(await sessionsOf(world)).toMatchObject([
    { pid: window.pid, report: null },
    { pid: window.pid, report: { text: 'From the dashboard' } },
  ])
})

test("each dialog is one card for its own call: in a batch, and a subagent's", async ({ world, open }) => {
  const window = await open({ asks: true })
  const task = world.model.script([...driver.guarded('echo one'), ...driver.guarded('echo two')], say('Done.'))
  await window.run(call('spawn_subagent', { prompt: task, description: 'Help', background: false }))
  for (const what of ['spawn_subagent', 'echo one', 'echo two']) {
    const asked = async () => (await world.json('cards')).map(({ question }) => question)
    await until(async () => (await asked()).length === 1 && (await asked())[0].includes(what), { explain: asked })
    await driver.acceptDialog(window)
  }
  await world.cards(0)
  await window.session({ state: 'idle' })
})
