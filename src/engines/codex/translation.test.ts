import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import fc from 'fast-check'
import { afterEach, describe, expect, test } from 'vitest'
import { scratch } from '../../testing/scratch.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { itemSchema, unwrapped } from './items.ts'
import { askIn } from './requests.ts'
import { history } from './rollout.ts'
import { served } from './served.ts'

const hook = (hook_event_name, more = {}) => ({ session_id: 's', cwd: '/shop/sub', hook_event_name, ...more })
const use = (event, tool_name, tool_input) => decode(hook(event, { tool_name, tool_input }))
const serve = () => served.set('s', { isOurs: (prompt) => prompt === 'ours', onHook() {} })
const PATCH = '*** Begin Patch\n*** Update File: b.txt\n*** Move to: ../a.txt\n@@\n-x\n+*** Add File: no\n*** End Patch'

function rollout(...payloads) {
  const file = join(scratch(), 'rollout.jsonl')
  const lines = payloads.map((payload) =>
    JSON.stringify({ timestamp: '2027-01-02T00:00:00Z', type: 'event_msg', payload }),
  )
  writeFileSync(file, `${lines.join('\n')}\n{"type":"event_msg","payl`)
  return file
}

afterEach(() => served.clear())

describe('hooks', () => {
  test("a call's folder is not taken for its session's", () => {
    const transcript_path = rollout({ cwd: '/shop', source: 'exec' })
    expect(
      decode(hook('PreToolUse', { transcript_path, tool_name: 'Bash', tool_input: { command: 'ls' } })),
    ).toMatchObject({
      call: { tool: { kind: 'shell', command: 'ls', cwd: '/shop/sub' } },
      session: { cwd: '/shop', attended: false },
    })
  })

  test('a patch edits the files that it names and moves to', () => {
    expect(use('PreToolUse', 'apply_patch', { command: PATCH }).call.tool).toEqual({
      kind: 'edit',
      paths: ['/shop/a.txt', '/shop/sub/b.txt'],
      change: { before: 'x', after: '*** Add File: no' },
    })
  })

  test("a dialog is left to its window, or to the app-server's connection", () => {
    expect(use('PermissionRequest', 'Bash', { command: 'ls' })).toMatchObject({
      type: 'ask.opened',
      answeredBy: 'window',
    })
    serve()
    expect(use('PermissionRequest', 'Bash', { command: 'ls' }).type).toBe('session.seen')
  })

  test("a result carries no mail, and one that comes after its turn's end does not reopen the turn", () => {
    const result = hook('PostToolUse', { turn_id: 't', tool_name: 'Bash', tool_input: { command: 'ls' } })
    expect(decode(result)).toMatchObject({ type: 'tool.after', mute: true })
    decode(hook('Stop', { turn_id: 't' }))
    expect(decode(result).type).toBe('session.seen')
  })

  test('a prompt is typed unless Rostrum sent it', () => {
    serve()
    expect(['ours', 'theirs'].map((prompt) => decode(hook('UserPromptSubmit', { prompt })).typed)).toEqual([
      false,
      true,
    ])
  })

  test('a reply refuses or informs, and never allows', () => {
    expect(encode({ answer: { kind: 'allow' } }, hook('PermissionRequest'))).toBeUndefined()
    expect(encode({ ask: 'Held' }, hook('PreToolUse')).hookSpecificOutput.permissionDecision).toBe('deny')
    expect(encode({ context: 'Mail' }, hook('Stop'))).toEqual({ decision: 'block', reason: 'Mail' })
  })

  test('no payload throws', () => {
    const events = fc.constantFrom('PreToolUse', 'PostToolUse', 'PermissionRequest', 'Stop', 'Newer')
    const tools = fc.constantFrom('Bash', 'apply_patch', 'request_user_input', 'request_user_input_async', 'mcp__a__b')
    const input = fc.dictionary(fc.constantFrom('command', 'questions', 'message'), fc.jsonValue())
    fc.assert(fc.property(events, tools, fc.oneof(input, fc.jsonValue()), (...given) => void use(...given)))
    fc.assert(fc.property(fc.jsonValue(), (payload) => void decode(payload)))
  })
})

describe("the app-server's dialogs", () => {
  const ask = (method, params, items = []) =>
    askIn(
      { method, params },
      items.map((item) => itemSchema.parse(item)),
    )
  const command = (params) => ask('item/commandExecution/requestApproval', params)

  test('a command and a patch have the key that their hooks gave them', () => {
    expect(command({ command: `/bin/bash -lc "touch \\"a b\\" && echo it\\\\'s"` }).call.key).toBe(
      use('PreToolUse', 'Bash', { command: `touch "a b" && echo it\\'s` }).call.key,
    )
    const changes = [{ path: '/shop/sub/b.txt', kind: { type: 'update', move_path: '/shop/a.txt' } }]
    expect(
      ask('item/fileChange/requestApproval', { itemId: 'i' }, [{ type: 'fileChange', id: 'i', changes }]).call.key,
    ).toBe(use('PreToolUse', 'apply_patch', { command: PATCH }).call.key)
  })

  test.each(['bash -c ls; rm x', 'bash -c ls extra', 'bash -c ls > x', 'A=1 bash -c ls', 'python -c pass'])(
    'nothing of %s is hidden from the owner',
    (line) => expect(unwrapped(line)).toBe(line),
  )

  test('"stop asking" is offered and taken only as Codex offers it', () => {
    const always = { acceptWithExecpolicyAmendment: { execpolicy_amendment: ['npm', 'test'] } }
    const { dialog, resultOf } = command({ command: 'npm test', availableDecisions: ['accept', always, 'cancel'] })
    expect(dialog.always).toBe('commands that start with npm test, from now on')
    const answers = [{ kind: 'allow', always: true }, { kind: 'allow' }, { kind: 'deny' }]
    expect(answers.map((answer) => resultOf(answer).decision)).toEqual([always, 'accept', 'decline'])
    expect(command({ command: 'ls', availableDecisions: ['accept'] }).dialog.always).toBeUndefined()
  })

  test('a secret, a form and a patch that was not seen are left to the window', () => {
    for (const [method, params] of [
      ['item/tool/requestUserInput', { questions: [{ id: 'key', question: 'The key?', isSecret: true }] }],
      ['mcpServer/elicitation/request', { serverName: 'docs', mode: 'form', message: 'Log in' }],
      ['item/fileChange/requestApproval', { itemId: 'unseen' }],
    ])
      expect(ask(method, params).resultOf).toBeUndefined()
    expect(ask('item/tool/call', {})).toBeUndefined()
  })
})

test("a rollout gives the owner's prompts, and the question that its last turn left open", () => {
  const item = (fields) => ({ type: 'item_completed', item: fields })
  const prompt = (text, client_id) => item({ type: 'UserMessage', client_id, content: [{ text }] })
  const turn = [
    { type: 'task_started' },
    prompt('Fix the parser'),
    prompt('From the desk', 'rostrum-1'),
    item({ type: 'AgentMessage', delivery: 'async', questions: [{ title: 'Which?', options: ['A', 'B'] }] }),
    { type: 'task_complete', last_agent_message: 'Asked.' },
  ]
  expect(history({ transcript: rollout(...turn) })).toMatchObject({
    prompts: ['Fix the parser'],
    open: { text: 'Which?\n\n1. A\n2. B' },
  })
  expect(history({ transcript: rollout(...turn, { type: 'task_started' }) }).open).toBeUndefined()
})
