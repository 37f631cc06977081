import { randomUUID } from 'node:crypto'
import { join } from 'node:path'
import { beforeEach, expect, test } from 'vitest'
import { pathsIn } from '../../base/paths.ts'
import { scratch, writeFiles } from '../../testing/scratch.ts'
import { grok } from './index.ts'
import { picksIn } from './tools.ts'

let id: string
let home: string
beforeEach(() => {
  id = randomUUID()
  home = scratch()
  process.env.GROK_HOME = home
})

const payload = (hookEventName, more = {}) => ({ hookEventName, sessionId: id, cwd: '/shop', ...more })
const decode = (...args) => grok.decode(payload(...args), () => undefined)
const list = (...entries) =>
  writeFiles(home, {
    'active_sessions.json': JSON.stringify(
      entries.map(
        (entry) => entry && { session_id: id, pid: process.pid, cwd: '/shop', opened_at: new Date(), ...entry },
      ),
    ),
  })
const push = { toolName: 'run_terminal_command', toolInput: { command: 'git push' } }

test.for([
  ['monitor', { command: 'tail -F log' }, { kind: 'shell', command: 'tail -F log', background: true }],
  ['search_replace', { file_path: 'a', old_string: 'x', new_string: 'y' }, { kind: 'edit', paths: ['/shop/a'] }],
  ['read_file', { target_file: '../b' }, { kind: 'read', paths: ['/b'] }],
  ['gh__merge', { tool_name: 'gh__merge', tool_input: { pr: 1 } }, { server: 'gh', tool: 'merge', input: { pr: 1 } }],
  ['write', '{"file_path":"big","content":"a\\nb\\u00 [truncated]', { kind: 'edit', paths: ['/shop/big'] }],
  ['ask_user_question', { questions: [{ question: 'Q', multi_select: true }] }, { questions: [{ multi: true }] }],
  ['ask_user_question', { questions: [null] }, { kind: 'other' }],
])('reads a call of %s', ([toolName, toolInput, tool]) => {
  expect(decode('pre_tool_use', { toolName, toolInput }).call.tool).toMatchObject(tool)
})

test('a call has one key before, in its dialog and after, and a refused call has no dialog', () => {
  const keys = [
    decode('pre_tool_use', push),
    decode('notification', { notificationType: 'permission_prompt' }),
    decode('post_tool_use', push),
  ].map(({ call }) => call.key)
  expect(new Set(keys).size).toBe(1)
  decode('pre_tool_use', push)
  expect(grok.encode({ deny: 'No' }, payload('pre_tool_use', push))).toMatchObject({
    hookSpecificOutput: { hookEventName: 'PreToolUse', permissionDecision: 'deny', permissionDecisionReason: 'No' },
  })
  expect(decode('notification', { notificationType: 'permission_prompt', message: 'Allow?' }).dialog.question).toBe(
    'Allow?',
  )
})

test('mail rides only on replies that reach the model', () => {
  const heard = ['session_start', 'user_prompt_submit', 'pre_tool_use', 'post_tool_use', 'stop', 'stop_cancelled']
  expect(heard.filter((name) => !decode(name, push).mute)).toEqual(['post_tool_use', 'stop'])
})

test("the stop after a session's end, and a late report of a cancelled turn, say nothing", () => {
  expect(decode('stop', { reason: 'shutdown' })).toBeUndefined()
  decode('user_prompt_submit', { promptId: 'second' })
  expect(decode('stop_cancelled', { promptId: 'first', cancelledBy: 'user' })).toBeUndefined()
  expect(decode('stop_cancelled', { promptId: 'second', cancelledBy: 'user' }).type).toBe('turn.interrupted')
})

test("a turn that Grok starts by itself is not the owner's", () => {
  const typed = (promptId, prompt) => decode('user_prompt_submit', { promptId, prompt }).typed
  expect([typed(id, 'Go on'), typed('task-completed-1', 'Done'), typed(id, '<monitor-event>')]).toEqual([
    true,
    false,
    false,
  ])
})

test("a subagent's parent is found on disk when its start was missed", () => {
  const child = randomUUID()
  list({})
  writeFiles(home, { [`sessions/%2Fshop/${id}/subagents/${child}/meta.json`]: '{}' })
  expect(decode('pre_tool_use', { ...push, sessionId: child, subagentType: 'explore', cwd: '/tree' })).toMatchObject({
    subagent: true,
    session: { id, pid: process.pid },
    call: { tool: { cwd: '/tree' } },
  })
  expect(grok.sessionOfShell({ engine: 'grok', id: child })).toBe(id)
})

test("a question's text cannot forge the pick of another", () => {
  const questions = ['Fine?", "Push?"="Go', 'Push?'].map((question) => ({ question, options: [] }))
  const message = `User has answered your questions: "${questions[0].question}"="Yes", "Push?"="Hold". You can now continue.`
  expect(Object.values(picksIn({ UserAnswered: { message } }, questions))).toEqual(['Yes', 'Hold'])
})

test("what comes through Claude Code's hook is a duplicate only in a window that runs Grok's own", async () => {
  const site = { paths: pathsIn(scratch()), app: join(import.meta.dirname, '../../..') }
  const whose = (given = payload('stop')) => grok.recognise(given, () => 'stop', site.paths)
  expect([whose({ session_id: id, hook_event_name: 'Stop' }), whose()]).toEqual([undefined, 'mine'])
  await grok.setup.connect(site)
  expect(whose()).toBe('duplicate')
  list({ opened_at: new Date(Date.now() - 5000) })
  expect(whose()).toBe('mine')
  grok.decode(payload('stop'), () => 'global/rostrum')
  expect(whose()).toBe('duplicate')
})

test('the registry is read past odd entries, and those of dead processes or an earlier boot', () => {
  list(null, { pid: 'x' }, { session_id: 'gone', pid: 2 ** 31 - 1 }, { session_id: 'old', opened_at: '2001-01-01' }, {})
  const source = grok.discover(() => {})
  expect(source.list()).toMatchObject([{ status: 'idle', session: { id, pid: process.pid } }])
  writeFiles(home, { 'active_sessions.json': '[{"sess' })
  expect(source.list()).toEqual([])
  source.close()
})

test('odd payloads never throw', () => {
  for (const odd of [null, 7, [], {}, { sessionId: 1 }]) expect(grok.decode(odd, () => undefined)).toBeUndefined()
  expect(decode('new_in_version_9', { cwd: 1, toolName: 'write', toolInput: 5 }).type).toBe('session.seen')
})
