import { basename, dirname, join, resolve } from 'node:path'
import * as z from 'zod'
import { tailOf } from '../../base/files.ts'
import { expandHome } from '../../base/paths.ts'
import type { Call, Dialog, Question, Tool } from '../../sessions/events.ts'
import { callOf, diffOf, LONGEST_DETAIL, permissionFor } from '../calls.ts'
import { questionsOf } from '../claude/tools.ts'
import { changeIn } from '../hooks-only.ts'
import { textAt } from '../lenient.ts'
import type { Payload } from './payload.ts'

type Input = Record<string, unknown>

const SHELL = 'run_shell_command'
const EDITORS = ['write_file', 'replace']
const READERS = ['read_file', 'read_many_files', 'grep_search']
const PICKER = 'ask_user'
const PLAN = 'exit_plan_mode'
export const SUBAGENT = 'invoke_agent'
const OTHERS_THAT_ASK = ['web_fetch', 'google_web_search', 'activate_skill', 'enter_plan_mode']

/** The tools that a guard or a card needs. No other call waits for a hook. */
export const MATCHER = `^(${[SHELL, ...EDITORS, ...READERS, PICKER, PLAN, SUBAGENT, ...OTHERS_THAT_ASK, 'mcp_.+'].join('|')})$`

const YES_OR_NO = [{ label: 'Yes' }, { label: 'No' }]
const patterns = z.array(z.string()).max(200).catch([])

function questionsIn({ questions }: Input): Question[] | undefined {
  if (!Array.isArray(questions)) return undefined
  return questionsOf({
    questions: questions.map((asked) => (asked?.type === 'yesno' ? { ...asked, options: YES_OR_NO } : asked)),
  })
}

function toolOf({ tool_name: name = '', tool_input: input, mcp_context: mcp, cwd = '/' }: Payload): Tool {
  if (mcp) return { kind: 'mcp', server: mcp.server_name, tool: mcp.tool_name, input }
  const absolute = (path: string) => resolve(cwd, expandHome(path))
  const command = textAt(input, 'command')
  const background = input.is_background === true || undefined
  const folder = textAt(input, 'dir_path')
  if (name === SHELL && command !== undefined)
    return { kind: 'shell', command, background, ...(folder && { cwd: absolute(folder) }) }
  const paths = [textAt(input, 'file_path') ?? folder ?? patterns.parse(input.include)].flat().map(absolute)
  if (EDITORS.includes(name)) return { kind: 'edit', paths, change: changeIn(input) }
  if (READERS.includes(name)) return { kind: 'read', paths }
  const questions = name === PICKER && questionsIn(input)
  return questions ? { kind: 'picker', questions } : { kind: 'other' }
}

/** There are no call ids. The owner may edit a change in its dialog, so an edit is known by its path alone. */
export const callIn = (payload: Payload): Call => callOf(payload.tool_name ?? '', toolOf(payload))

/** Plans are kept beside the transcripts, unless the owner's settings name another folder. */
function planOf({ transcript_path: transcript, session_id, tool_input }: Payload): string {
  const name = basename(textAt(tool_input, 'plan_filename') ?? '')
  const path = transcript && join(dirname(dirname(transcript)), basename(session_id), 'plans', name)
  return (path && tailOf(path, 8 * LONGEST_DETAIL)) || name
}

export function dialogOf(call: Call, payload: Payload): Dialog {
  const { tool_input: input } = payload
  if (call.tool.kind === 'picker') return call.tool
  if (call.name === PLAN) return { kind: 'plan', plan: planOf(payload) }
  const reason = textAt(input, call.tool.kind === 'shell' ? 'description' : 'instruction')
  const { before, after } = changeIn(input)
  return permissionFor(call, { input, reason, diff: diffOf(before, after) })
}

/** Whether a dialog with these details may be for this call. The calls of a batch begin side by side. */
export function isDialogOf(details: Input, { name, tool }: Call): boolean {
  switch (details.type) {
    case 'exec':
      return tool.kind === 'shell' && tool.command.includes(textAt(details, 'command') ?? '')
    case 'sandbox_expansion':
      return tool.kind === 'shell'
    case 'edit':
      return (
        tool.kind === 'edit' &&
        tool.paths.some((path) => basename(path) === basename(textAt(details, 'filePath') ?? path))
      )
    case 'mcp':
      return tool.kind === 'mcp' && tool.server === details.serverName && tool.tool === details.toolName
    case 'ask_user':
      return tool.kind === 'picker'
    case 'exit_plan_mode':
      return name === PLAN
    default:
      return tool.kind === 'read' || (tool.kind === 'other' && name !== PLAN)
  }
}

const answersSchema = z.object({ answers: z.record(z.string(), z.string()) })

/** A picker's result is JSON, with each answer under its question's place. */
export function picksIn({ llmContent }: Input, questions: Question[]): Record<string, string> {
  try {
    const { answers } = answersSchema.parse(JSON.parse(String(llmContent)))
    return Object.fromEntries(
      questions.flatMap(({ question }, place) => (answers[place] ? [[question, answers[place]]] : [])),
    )
  } catch {
    return {}
  }
}
