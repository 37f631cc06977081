import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/client'
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio'
import { expect } from 'vitest'
import { until } from '../src/testing/until.ts'
import { test } from './harness/fixture.ts'
import { PROJECT } from './harness/world.ts'

/** An agent that knows Rostrum only as an MCP server. */
async function agentIn(world, env = {}) {
  const client = new Client({ name: 'some-agent', version: '1' })
  const args = [join(PROJECT, 'dist/cli.cjs'), 'mcp']
  const transport = new StdioClientTransport({
    command: process.execPath,
    args,
    cwd: world.repo,
    env: { ...world.env, ...env },
  })
  await client.connect(transport)
  world.onClose(() => client.close())
  return {
    pid: transport.pid,
    close: () => client.close(),
    tools: async () => (await client.listTools()).tools,
    async use(name, input = {}, _meta = undefined) {
      const { content, isError } = await client.callTool({ name, arguments: input, _meta })
      return isError ? { error: content[0].text } : content[0].text
    },
  }
}

const start = (world) => world.rostrum('up', '--no-open')
const board = async (world) => (await world.json('status')).sessions
const DONE = { state: 'done', text: 'Parser shipped' }

test('any agent joins, reports, asks and reads its answer, as a session that ends with the server', async ({
  world,
}) => {
  await start(world)
  const agent = await agentIn(world)
  const tools = await agent.tools()
  expect(tools.map(({ name }) => name)).toEqual(expect.arrayContaining(['join', 'report', 'inbox', 'ask']))
  expect(tools.find(({ name }) => name === 'report').inputSchema.required).toEqual(['state', 'text'])
  expect(await board(world)).toEqual([])

  await agent.use('join', { link: (await world.json('link', 'open')).id, name: 'visitor' })
  await agent.use('report', DONE)
  expect(await board(world)).toMatchObject([
    { name: 'visitor', engine: 'mcp', repository: 'shop', report: DONE, limit: expect.stringMatching(/inbox/) },
  ])
  await agent.use('ask', { question: 'Which database?', options: ['Postgres', 'SQLite'] })
  const [card] = await world.cards(1)
  await world.json('answer', card.id, 'SQLite')
  expect(await board(world)).toMatchObject([{ undelivered: 1 }])
  expect(await agent.use('inbox')).toMatch(/House rules[\s\S]*> Which database\?[\s\S]*> SQLite/)
  await world.settled(card, 'relayed')
  expect(await agent.use('inbox')).toBe('Nothing is waiting.')
  await agent.close()
  await until(async () => (await board(world))[0].state === 'ended')
})

test("a call's own session comes before the environment's, and a killed server's session is dead", async ({
  world,
}) => {
  await start(world)
  const inClaude = await agentIn(world, { CLAUDE_CODE_SESSION_ID: 'from-variable' })
  await inClaude.use('report', DONE, { sessionId: 'from-meta', threadId: 'a-subagent' })
  await inClaude.use('report', DONE)
  await inClaude.close()
  const alone = await agentIn(world)
  await alone.use('report', DONE)
  process.kill(alone.pid, 'SIGKILL')
  await until(async () => (await board(world))[2].state === 'dead')
  expect(await board(world)).toMatchObject([
    { engine: 'codex', id: 'from-meta', state: 'idle' },
    { engine: 'claude', id: 'from-variable', state: 'idle' },
    { engine: 'mcp' },
  ])
})

test("bad input is explained, and the owner's operations are no tools", async ({ world }) => {
  await start(world)
  const agent = await agentIn(world)
  expect((await agent.use('report', { state: 'fine', text: 'x' })).error).toMatch(/^state must be one of/)
  expect((await agent.use('report', { ...DONE, text: 'x'.repeat(2 ** 21) })).error).toMatch(/over the limit/)
  for (const name of ['answer', 'off']) expect(await agent.use(name)).toEqual({ error: `There is no tool ${name}.` })
})

test('with Rostrum never started, off, hung or killed, the agent starts and is told what happened', async ({
  world,
}) => {
  const early = await agentIn(world)
  expect(await early.tools()).toEqual([])
  expect((await early.use('report', DONE)).error).toMatch(/^Rostrum is not running\. Carry on/)

  await start(world)
  const tools = await early.tools()
  const { pid } = (await world.json('status')).daemon
  process.kill(pid, 'SIGSTOP')
  const began = Date.now()
  expect(await early.tools().finally(() => process.kill(pid, 'SIGKILL'))).toEqual(tools)
  expect(Date.now() - began).toBeLessThan(5000)
  await until(async () => !(await early.use('report', DONE)).error)

  await world.rostrum('off')
  const late = await agentIn(world)
  expect(await late.tools()).toEqual(tools)
  expect((await late.use('report', DONE)).error).toMatch(/^Rostrum is off\. Carry on/)
  await start(world)
  expect((await late.use('report', DONE)).error).toBeUndefined()
})
