import { expect, test } from 'vitest'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { isAttended } from './plugin/attended.ts'

const session = { id: 'ses_1', directory: '/repo', pid: 42, attended: true }
const made = (tool, args) => ({ id: 'call_1', tool, args, servers: ['my', 'my.desk'] })
const questions = [{ question: 'Which?', header: 'DB', multiple: true, options: [{ label: 'A' }, { label: 'B' }] }]

test.each([
  ['bash', { command: 'ls' }, { kind: 'shell', command: 'ls' }],
  ['bash', { command: 'ls', workdir: '../other' }, { kind: 'shell', command: 'ls', cwd: '/other' }],
  ['bash', { command: 7 }, { kind: 'other' }],
  ['write', { filePath: 'a.txt', content: 'y' }, { kind: 'edit', paths: ['/repo/a.txt'], change: { after: 'y' } }],
  [
    'edit',
    { filePath: '/b', oldString: 'x', newString: 'y' },
    { kind: 'edit', paths: ['/b'], change: { before: 'x', after: 'y' } },
  ],
  [
    'apply_patch',
    { patchText: '*** Begin Patch\n*** Update File: a\n*** Move to: b\n@@\n-x\n+y\n*** End Patch' },
    { kind: 'edit', paths: ['/repo/a', '/repo/b'], change: { before: 'x', after: 'y' } },
  ],
  ['read', { filePath: '.env' }, { kind: 'read', paths: ['/repo/.env'] }],
  ['grep', { pattern: 'x' }, { kind: 'read', paths: [] }],
  ['my_desk_send_note', {}, { kind: 'mcp', server: 'my_desk', tool: 'send_note', input: {} }],
  ['added_later_tool', {}, { kind: 'mcp', server: 'added', tool: 'later_tool', input: {} }],
  ['plan_exit', {}, { kind: 'other' }],
  ['question', null, { kind: 'other' }],
])('%s with %j is read as its kind of tool', (tool, args, expected) => {
  expect(decode({ event: 'tool.before', session, call: made(tool, args) }).call.tool).toEqual(expected)
})

test('a call has one key before, in its dialog and after, and its twin has another', () => {
  const call = made('bash', { command: 'ls' })
  const request = { id: 'per_1', permission: 'bash', patterns: ['ls'], metadata: { command: 'ls' }, always: ['ls *'] }
  const events = ['tool.before', 'permission.asked', 'dialog.closed', 'tool.after'].map((event) =>
    decode({ event, session, call, request }),
  )
  expect(events.map(({ type }) => type)).toEqual(['tool.before', 'ask.opened', 'ask.closed', 'tool.after'])
  expect(new Set(events.map((event) => event.call.key)).size).toBe(1)
  expect(events[1].dialog).toMatchObject({ question: 'Run ls', always: 'bash: ls * until OpenCode restarts' })
  expect(decode({ event: 'tool.before', session, call: { ...call, id: 'call_2' } }).call.key).not.toBe(
    events[0].call.key,
  )
})

test('a prompt that belongs to no call is still a dialog', () => {
  const request = { id: 'per_1', permission: 'doom_loop', patterns: ['bash'], metadata: { tool: 'bash' } }
  expect(decode({ event: 'permission.asked', session, request }).dialog.detail).toContain('three times in a row: bash')
})

test.each([
  [{ text: 'Done.' }, { type: 'turn.end', text: 'Done.', error: undefined }],
  [{ error: { name: 'APIError', data: { message: 'Overloaded' } } }, { type: 'turn.end', error: 'Overloaded' }],
  [{ error: { name: 'MessageAbortedError' } }, { type: 'turn.interrupted', refused: false }],
  [{ refused: true }, { type: 'turn.interrupted', refused: true }],
])('a turn that ends with %j', (more, expected) => {
  expect(decode({ event: 'turn.end', session, ...more })).toMatchObject(expected)
})

test('what cannot be read is proof of life at most', () => {
  for (const payload of [null, [], 'text', {}, { event: 'prompt', session: { id: '' } }])
    expect(decode(payload)).toBeUndefined()
  for (const more of [
    { event: 'newer' },
    { event: 'tool.before', call: 3 },
    { request: { id: 'que_1', questions: 1 } },
  ])
    expect(decode({ event: 'question.asked', session: { ...session, pid: 'x' }, ...more }).type).toBe('session.seen')
})

test("picks go back as the picker's own labels and the owner's words", () => {
  const payload = { event: 'question.asked', session, request: { id: 'que_1', questions } }
  const answer = { kind: 'picks', picks: [{ options: [1], text: 'and C' }] }
  expect(encode({ answer }, payload).answer).toEqual({ answers: [['B', 'and C']] })
})

test('no opinion is no reply, and a dialog that cannot be opened is a refusal', () => {
  expect(encode({ title: 'Desk' }, {})).toBeUndefined()
  expect(encode({ ask: 'Held' }, {})).toEqual({ deny: 'Held' })
})

test.each([
  [[], true, true, true],
  [['--mini'], false, false, true],
  [['--print-logs', 'run', 'serve'], false, false, false],
  [['serve'], false, false, true],
  [['serve'], false, true, false],
])('with %j (in a worker: %s, questions denied: %s), attended is %s', (argv, inWorker, denied, expected) => {
  const permission = denied ? [{ permission: 'question', action: 'deny' }] : []
  expect(isAttended({ id: 'ses_1', permission }, argv, inWorker)).toBe(expected)
})
