import { readFileSync } from 'node:fs'
import { request } from 'node:http'
import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { CREDENTIALS_HEADER } from '../base/protocol.ts'
import { post } from '../base/socket.ts'
import { openDesk } from '../testing/desk.ts'
import { until } from '../testing/until.ts'
import { startDaemon } from './daemon.ts'

const as = (credentials) => ({ [CREDENTIALS_HEADER]: encodeURIComponent(JSON.stringify(credentials)) })

describe('an agent', () => {
  test('cannot answer or drop a card, even with the token and without its variables', async () => {
    const { session, paths, cards } = await openDesk()
    const agent = await session()
    const { id } = await agent.call('ask', { question: 'Ship?', options: ['Yes', 'No'] })
    for (const name of ['answer', 'drop'])
      await expect(agent.call(name, { id, choices: ['Yes'] })).rejects.toMatchObject({ kind: 'refused' })
    const body = JSON.stringify({ id, choices: ['Yes'] })
    for (const credentials of [
      { token: readFileSync(paths.token, 'utf8'), pid: agent.process.pid },
      { token: 'wrong' },
      {},
    ])
      expect((await post(paths.socket, '/op/answer', { body, headers: as(credentials) })).status).toBe(403)
    await cards(1)
  })

  test('that asks for an owner operation raises a card, and it runs only if allowed', async () => {
    const { session, cards, answer, core } = await openDesk()
    const agent = await session()
    for (const [note, choice] of [
      ['Refused note', 'deny'],
      ['Allowed note', 'allow'],
    ]) {
      await expect(agent.call('note', { note })).rejects.toThrow(/on the desk as D-/)
      expect(core().links.adopting().note).toBe('')
      await answer((await cards(1))[0], choice)
    }
    await until(() => core().links.adopting().note === 'Allowed note')
    expect(await agent.mail()).toMatch(/> Deny[\s\S]*The owner allowed your request/)
  })
})

test('the web listener checks token, Host and Origin, takes no hook, and keeps its port', async () => {
  const { owner, paths, restart } = await openDesk()
  const { port } = new URL((await owner('status', {})).daemon.url)
  await restart()
  const token = as({ token: readFileSync(paths.token, 'utf8') })
  const status = (path, headers) =>
    new Promise((resolve) =>
      request({ host: '127.0.0.1', port, path, method: 'POST', headers }, (response) =>
        resolve(response.resume().statusCode),
      ).end('{}'),
    )
  expect(await status('/op/desk', token)).toBe(200)
  for (const headers of [
    {},
    as({ token: 'wrong' }),
    { ...token, host: `shop.example:${port}` },
    { ...token, origin: 'http://shop.example' },
  ])
    expect(await status('/op/desk', headers)).toBe(403)
  expect(await status('/hook/claude', token)).toBe(404)

  const ticket = `/ticket/${(await owner('ticket', {})).split('=')[1]}`
  expect([await status(ticket), await status(ticket)]).toEqual([200, 403])
})

test('a second daemon on the same state does not start', async () => {
  const { paths, owner } = await openDesk()
  expect(await startDaemon({ paths, app: 'dist' })).toBeUndefined()
  expect((await owner('status', {})).daemon.pid).toBe(process.pid)
})

test('no payload fails a hook or the daemon', async () => {
  const { paths, owner } = await openDesk()
  const events = [
    'SessionStart',
    'SessionEnd',
    'UserPromptSubmit',
    'PreToolUse',
    'PostToolUse',
    'PostToolUseFailure',
    'Stop',
    'Interrupt',
    'New',
  ]
  const odd = (...usual) => fc.oneof(fc.constantFrom(...usual), fc.jsonValue({ maxDepth: 2 }))
  const payloads = fc.record(
    {
      session_id: odd('a', 'b', 'c'),
      hook_event_name: odd(...events),
      cwd: odd('/', '/no/such/folder', '/etc/passwd', '/a\0b', `/${'x'.repeat(300)}`),
      transcript_path: odd('/', '/etc/passwd/x', '/a\0b'),
      tool_name: odd('Bash', 'Edit', 'Read', 'AskUserQuestion', 'mcp__a__b'),
      tool_input: fc.oneof(
        fc.jsonValue({ maxDepth: 2 }),
        fc.record({
          command: odd('ls > x', 'git stash'),
          file_path: odd('a\0', '/etc/passwd/x'),
          questions: odd([{}]),
          edits: odd([null]),
        }),
      ),
      tool_response: odd({ answers: 1 }),
      prompt: odd('hi'),
      source: odd('clear', 'resume'),
      last_assistant_message: odd('Merge it?'),
    },
    { requiredKeys: ['session_id', 'hook_event_name'] },
  )
  await fc.assert(
    fc.asyncProperty(payloads, async (payload) => {
      expect(await post(paths.socket, '/hook/claude', { body: JSON.stringify(payload) })).toMatchObject({ status: 200 })
    }),
    { seed: 2, numRuns: 1500 },
  )
  expect((await post(paths.socket, '/hook/claude', { body: '{"torn' })).status).toBe(400)
  expect((await owner('desk', {})).problems).toEqual([])
})
