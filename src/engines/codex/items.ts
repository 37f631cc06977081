import { basename } from 'node:path'
import * as z from 'zod'
import type { Call, Happening } from '../../sessions/events.ts'
import { parseScript } from '../../shell/syntax.ts'
import { diffOf } from '../calls.ts'
import { absolutePath, maybe, record, text } from '../lenient.ts'
import { contentSchema, OUR_PROMPT } from './rollout.ts'
import { asyncAskIn, editCall, mcpCall, shellCall } from './tools.ts'

const changeSchema = z.object({
  path: z.string(),
  diff: z.string().catch(''),
  kind: maybe(z.object({ type: text, move_path: text })),
})

/** One thing in a thread's turn, as the app-server shows it. */
export const itemSchema = z.object({
  type: z.string(),
  id: z.string(),
  status: text,
  text,
  delivery: text,
  questions: record,
  clientId: text,
  content: contentSchema,
  command: text,
  cwd: absolutePath,
  changes: z.array(changeSchema).catch([]),
  server: text,
  tool: text,
  arguments: record,
})

export type Item = z.output<typeof itemSchema>

export const turnsSchema = z
  .array(
    z.object({
      status: text,
      completedAt: maybe(z.number()),
      error: maybe(z.object({ message: text })),
      items: z.array(maybe(itemSchema)).catch([]),
    }),
  )
  .catch([])

/** The app-server shows `/bin/bash -lc 'git status'` where the model, and so a hook, says `git status`. */
export function unwrapped(line: string): string {
  const [statement, another] = parseScript(line).commands
  const command = !another && statement?.command.type === 'Command' ? statement.command : undefined
  const [flag, script, extra] = command?.prefix.length ? [] : (command?.suffix ?? [])
  const isWrapper = /^(ba|z|da|fi)?sh$/.test(basename(command?.name?.value ?? '')) && !extra
  return isWrapper && flag?.type === 'Word' && /^-l?c$/.test(flag.value) && script?.type === 'Word'
    ? script.value
    : line
}

export function callOfItem({ type, command, cwd, changes, server, tool, arguments: input }: Item): Call | undefined {
  if (type === 'commandExecution' && command) return shellCall(unwrapped(command), cwd)
  if (type === 'fileChange') return editCall(changes.flatMap(({ path, kind }) => [path, kind?.move_path ?? path]))
  return type === 'mcpToolCall' && server && tool ? mcpCall(server, tool, input) : undefined
}

export const diffOfItem = ({ changes }: Item): string =>
  changes
    .map(({ diff, kind }) => (kind?.type === 'add' ? diffOf('', diff) : kind?.type === 'delete' ? diffOf(diff) : diff))
    .join('\n')

/** What a hook would have said of a finished item, for a thread whose hooks do not run. */
export function happeningOfItem(item: Item): Happening | undefined {
  if (item.type === 'userMessage')
    return { type: 'prompt', text: item.content, typed: !item.clientId?.startsWith(OUR_PROMPT) }
  if (item.delivery === 'async') return asyncAskIn({ questions: item.questions, message: item.text })
  const call = callOfItem(item)
  return call && { type: 'tool.after', call, failed: item.status !== 'completed' }
}
