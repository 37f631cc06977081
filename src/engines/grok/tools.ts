import { join, resolve } from 'node:path'
import { tailOf } from '../../base/files.ts'
import { expandHome } from '../../base/paths.ts'
import type { Call, Dialog, Question, Tool } from '../../sessions/events.ts'
import { callOf, diffOf, LONGEST_DETAIL, permissionFor } from '../calls.ts'
import { questionsOf } from '../claude/tools.ts'
import { changeIn } from '../hooks-only.ts'
import { record, textAt } from '../lenient.ts'

type Input = Record<string, unknown>

const SHELLS = ['run_terminal_command', 'monitor']
const EDITORS = ['write', 'search_replace']
const READERS = ['read_file', 'grep']
export const PICKER = 'ask_user_question'
export const PLAN = 'exit_plan_mode'
export const SUBAGENT = 'spawn_subagent'
const OTHERS_THAT_ASK = ['web_fetch', 'web_search', SUBAGENT, 'scheduler_create', 'workflow']

/** The tools that a guard or a card needs. No other call waits for a hook. */
export const MATCHER = `^(${[...SHELLS, ...EDITORS, ...READERS, PICKER, PLAN, ...OTHERS_THAT_ASK, '.+__.+'].join('|')})$`

function questionsIn({ questions }: Input): Question[] | undefined {
  if (!Array.isArray(questions)) return undefined
  return questionsOf({ questions: questions.map((asked) => ({ multiSelect: asked?.multi_select, ...asked })) })
}

/** An MCP call goes through a dispatcher, whose own arguments hold the tool's. */
const mcpInputOf = (input: Input) => ('tool_name' in input && 'tool_input' in input ? input.tool_input : input)

function toolOf(name: string, input: Input, cwd: string, elsewhere: boolean): Tool {
  const command = textAt(input, 'command')
  const background = input.background === true || name === 'monitor' || undefined
  if (SHELLS.includes(name) && command !== undefined)
    return { kind: 'shell', command, background, ...(elsewhere && { cwd }) }
  const path = textAt(input, 'file_path', 'target_file', 'path')
  const paths = path === undefined ? [] : [resolve(cwd, expandHome(path))]
  if (EDITORS.includes(name)) return { kind: 'edit', paths, change: changeIn(input) }
  if (READERS.includes(name)) return { kind: 'read', paths }
  const [, server, tool] = /^(.+?)__(.+)$/.exec(name) ?? []
  if (server && tool) return { kind: 'mcp', server, tool, input: mcpInputOf(input) }
  const questions = name === PICKER && questionsIn(input)
  return questions ? { kind: 'picker', questions } : { kind: 'other' }
}

/** `elsewhere` says that `cwd` may not be the session's folder. */
export const callIn = (name: string, input: Input, cwd = '/', elsewhere = false): Call =>
  callOf(name, toolOf(name, input, cwd, elsewhere))

export function dialogOf(call: Call, input: Input, folder?: string): Dialog {
  if (call.tool.kind === 'picker') return call.tool
  if (call.name === PLAN)
    return { kind: 'plan', plan: folder ? tailOf(join(folder, 'plan.md'), 8 * LONGEST_DETAIL) : '' }
  const { before, after } = changeIn(input)
  return permissionFor(call, {
    input: call.tool.kind === 'mcp' ? call.tool.input : input,
    reason: call.tool.kind === 'shell' ? textAt(input, 'description') : undefined,
    diff: diffOf(before, after),
  })
}

const PICKS_START = 'User has answered your questions: '
const PICKS_END = '". You can now continue'

/** The result is one sentence with nothing escaped, so it is read from its start, along the questions that were asked. */
export function picksIn(result: unknown, questions: Question[]): Record<string, string> {
  const message = textAt(record.parse(record.parse(result).UserAnswered), 'message') ?? ''
  const picks: Record<string, string> = {}
  if (!message.startsWith(PICKS_START) || !message.includes(PICKS_END)) return picks
  let rest = message.slice(PICKS_START.length, message.lastIndexOf(PICKS_END))
  const opening = ({ question }: Question) => `"${question}"="`
  for (const [place, asked] of questions.entries()) {
    if (!rest.startsWith(opening(asked))) continue
    rest = rest.slice(opening(asked).length)
    const later = questions.slice(place + 1).map((next) => rest.indexOf(`", ${opening(next)}`))
    const end = Math.min(rest.length, ...later.filter((at) => at >= 0))
    picks[asked.question] = rest.slice(0, end)
    rest = rest.slice(end + '", '.length)
  }
  return picks
}
