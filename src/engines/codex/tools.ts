import { resolve } from 'node:path'
import * as z from 'zod'
import { LIMITS } from '../../base/limits.ts'
import { clip } from '../../base/text.ts'
import type { Call, Happening, Question, Tool } from '../../sessions/events.ts'
import { callOf, pathsInPatch } from '../calls.ts'
import { maybe, text, textAt } from '../lenient.ts'

type Input = Record<string, unknown>
type Change = Extract<Tool, { kind: 'edit' }>['change']

const PICKER = 'request_user_input'
/** These return at once, and their answer is an ordinary message. */
export const ASYNC_TOOLS = ['request_user_input_async', 'send_message_to_user_async', 'send_user_message_async']
/** No hook runs for any other tool, so those cost nothing. */
export const WATCHED_TOOLS = ['Bash', 'apply_patch', 'view_image', 'mcp__.*', PICKER]

const listOf = <Item extends z.ZodType>(item: Item) => z.array(item).min(1).max(50)

export const questionsSchema = listOf(
  z.object({
    id: z.string().catch(''),
    question: z.string(),
    header: text,
    isSecret: maybe(z.boolean()),
    options: listOf(z.object({ label: z.string(), description: text })).catch([]),
  }),
)
const asyncQuestionsSchema = listOf(z.object({ title: z.string(), options: listOf(z.string()).catch([]) }))

export const shellCall = (command: string, cwd?: string): Call => callOf('Bash', { kind: 'shell', command, cwd })

/** Hooks and the app-server list a patch's files in different orders. */
export const editCall = (paths: string[], cwd = '/', change?: Change): Call =>
  callOf('apply_patch', { kind: 'edit', paths: [...new Set(paths.map((path) => resolve(cwd, path)))].sort(), change })

/** A patch that only adds or deletes files replaces the whole of each. */
function changeIn(patch: string): Change {
  const lines = patch.split('\n')
  const marked = (mark: string) => lines.flatMap((line) => (line[0] === mark ? line.slice(1) : [])).join('\n')
  return { before: patch.includes('*** Update File: ') ? marked('-') : undefined, after: marked('+') }
}

export const mcpCall = (server: string, tool: string, input: unknown): Call =>
  callOf(`mcp__${server}__${tool}`, { kind: 'mcp', server, tool, input })

export const pickerCall = (questions: Question[]): Call => callOf(PICKER, { kind: 'picker', questions })

/** `cwd` is where the call runs, which need not be its session's folder. */
export function callIn(name: string, input: Input, cwd?: string): Call {
  const command = textAt(input, 'command')
  const path = textAt(input, 'path')
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  const questions = name === PICKER ? questionsSchema.safeParse(input.questions).data : undefined
  if (name === 'Bash' && command !== undefined) return shellCall(command, cwd)
  if (name === 'apply_patch') return editCall(pathsInPatch(command ?? ''), cwd, changeIn(command ?? ''))
  if (name === 'view_image' && path) return callOf(name, { kind: 'read', paths: [resolve(cwd ?? '/', path)] })
  if (server && tool) return mcpCall(server, tool, input)
  return questions ? pickerCall(questions) : callOf(name, { kind: 'other' })
}

export function asyncQuestionsIn({ questions, message }: Input): Question[] {
  const asked = asyncQuestionsSchema.safeParse(questions).data ?? [{ title: text.parse(message) ?? '', options: [] }]
  return asked
    .filter(({ title }) => title.trim())
    .map(({ title, options }) => ({
      question: clip(title, LIMITS.question),
      options: options.map((label) => ({ label })),
    }))
}

/** What an asynchronous tool put to the owner. */
export function asyncAskIn(input: Input): Happening | undefined {
  const questions = asyncQuestionsIn(input)
  if (!questions.length) return undefined
  return { type: 'ask.opened', call: pickerCall(questions), dialog: { kind: 'picker', questions }, answeredBy: 'mail' }
}
