import { randomUUID } from 'node:crypto'
import { readFileSync } from 'node:fs'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { pathsIn } from '../../base/paths.ts'
import { scratch, writeFiles } from '../../testing/scratch.ts'
import { gemini } from './index.ts'
import { windowIn } from './script.ts'
import { endingIn } from './transcript.ts'

let id: string
beforeEach(() => {
  id = randomUUID()
})

const payload = (hook_event_name, more = {}) => ({ hook_event_name, session_id: id, cwd: '/shop', ...more })
const decode = (...args) => gemini.decode(payload(...args), () => undefined)
const shell = (command) => ({ tool_name: 'run_shell_command', tool_input: { command } })

test.for([
  [{ tool_name: 'run_shell_command', tool_input: { command: 'ls', dir_path: 'web' } }, { cwd: '/shop/web' }],
  [
    { tool_name: 'replace', tool_input: { file_path: 'a', old_string: 'x' } },
    { kind: 'edit', paths: ['/shop/a'] },
  ],
  [{ tool_name: 'read_many_files', tool_input: { include: ['a', '/b'] } }, { paths: ['/shop/a', '/b'] }],
  [
    { tool_name: 'mcp_a_b_c', mcp_context: { server_name: 'a_b', tool_name: 'c' } },
    { server: 'a_b', tool: 'c' },
  ],
  [
    { tool_name: 'ask_user', tool_input: { questions: [{ question: 'Q', type: 'yesno' }] } },
    { questions: [{ options: [{ label: 'Yes' }, { label: 'No' }] }] },
  ],
])('reads the call %j', ([call, tool]) => {
  expect(decode('BeforeTool', call).call.tool).toMatchObject(tool)
})

test('with no call ids, a dialog and a result still find their call', () => {
  const { key } = decode('BeforeTool', shell('make')).call
  decode('BeforeTool', shell('ls'))
  const dialog = decode('Notification', {
    notification_type: 'ToolPermission',
    details: { type: 'exec', command: 'make' },
  })
  expect(dialog).toMatchObject({ type: 'ask.opened', answeredBy: 'window', call: { key } })
  expect(decode('AfterTool', shell('make')).call.key).toBe(key)
})

test('a call is refused or left alone, never allowed, and its context waits for its result', () => {
  const [before, after] = ['BeforeTool', 'AfterTool'].map((name) => payload(name, shell('ls')))
  expect(gemini.encode({ deny: 'No' }, before)).toEqual({ decision: 'deny', reason: 'No' })
  expect(gemini.encode({ context: 'Careful' }, before)).toBeUndefined()
  expect(gemini.encode({ context: 'Mail' }, after).hookSpecificOutput.additionalContext).toBe('Careful\n\nMail')
  expect(gemini.encode({}, after)).toBeUndefined()
})

test("a session is known by its transcript's id, whatever a fallback has made of the hook's", () => {
  const folder = scratch()
  writeFiles(folder, { 'session-1-lasting0.jsonl': '{"sessionId":"lasting0-1","projectHash":"0"}\n' })
  const idWith = (name) => decode('BeforeAgent', { transcript_path: join(folder, name) }).session.id
  expect(['session-1-lasting0.jsonl', 'missing', '.'].map(idWith)).toEqual(['lasting0-1', id, id])
})

test('a shell belongs to the latest session of its process, which ends the one before', () => {
  const emitted = []
  const sessions = [id, randomUUID()]
  for (const session_id of sessions) {
    const variable = (name) => (name === 'ROSTRUM_HOOK_PARENT' ? String(process.ppid) : undefined)
    gemini.follow(gemini.decode(payload('BeforeAgent', { session_id }), variable), (event) => emitted.push(event))
    expect(gemini.sessionOfShell({ engine: 'gemini' }, process.pid, pathsIn())).toBe(session_id)
  }
  expect(emitted).toMatchObject([{ type: 'session.end', session: { id } }])
})

test.for([
  ['pts/3', '', { attended: true, window: 'terminal pts/3' }],
  ['pts%2F3', '7', { attended: true, window: 'tmux %7' }],
  ['none', '7', { attended: false }],
  ['??', '', { attended: false }],
  ['', '', {}],
])('the terminal %j and pane %j', ([terminal, pane, facts]) => {
  expect(windowIn((name) => (name === 'ROSTRUM_TERMINAL' ? terminal : pane) || undefined)).toEqual(facts)
})

test('only Gemini itself can end a turn in the transcript', () => {
  const cancelled = JSON.stringify({ type: 'info', content: 'Request cancelled.' })
  expect(endingIn(cancelled).type).toBe('turn.interrupted')
  expect(endingIn(JSON.stringify({ type: 'gemini', content: cancelled }))).toBeUndefined()
  expect(endingIn(JSON.stringify({ type: 'error', content: '[API Error: "quota"]' })).error).toBe(
    '[API Error: "quota"]',
  )
})

test('the hooks go to the home that its variable names, with time-outs in milliseconds', async () => {
  process.env.GEMINI_CLI_HOME = scratch()
  await gemini.setup.connect({ paths: pathsIn(scratch()), app: join(import.meta.dirname, '../../..') })
  const { hooks } = JSON.parse(readFileSync(join(process.env.GEMINI_CLI_HOME, '.gemini/settings.json'), 'utf8'))
  expect(hooks.BeforeTool[0].hooks[0].timeout).toBe(20_000)
})

test('odd payloads never throw', () => {
  for (const odd of [null, 7, [], {}])
    expect([gemini.decode(odd, () => undefined), gemini.encode({}, odd)]).toEqual([undefined, undefined])
  expect(decode('NewInVersion9', { cwd: 1, tool_name: 'replace', tool_input: 5 }).type).toBe('session.seen')
})
