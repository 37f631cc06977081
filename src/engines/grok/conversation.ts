import { statSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { LIMITS } from '../../base/limits.ts'
import type { History } from '../../sessions/events.ts'
import type { Session } from '../../sessions/registry.ts'
import { record, text } from '../lenient.ts'
import { rowsIn, sessionFolder } from './files.ts'
import { callIn, dialogOf } from './tools.ts'

const CONVERSATION = 'chat_history.jsonl'
const RECENT_BYTES = 2 ** 21

const parts = z.array(z.object({ text })).transform((all) => all.map((part) => part.text ?? '').join('\n'))
const rowSchema = z.object({
  type: z.enum(['user', 'assistant', 'tool_result']),
  content: z.union([z.string(), parts]).catch(''),
  tool_call_id: text,
  tool_calls: z.array(z.object({ id: z.string(), name: z.string(), arguments: z.string() })).catch([]),
})

function parsed(json = ''): Record<string, unknown> | undefined {
  try {
    return record.parse(JSON.parse(json))
  } catch {
    return undefined
  }
}

/**
 * A call's arguments when its hook was given only their start. The conversation has them whole; failing that, the
 * text fields that the start holds are better than nothing.
 */
export function wholeInput(start: string, callId?: string, folder?: string): Record<string, unknown> {
  for (const bytes of folder ? [RECENT_BYTES, LIMITS.hookBytes] : [])
    for (const { tool_calls } of rowsIn(join(folder as string, CONVERSATION), bytes, rowSchema)) {
      const input = parsed(tool_calls.find(({ id }) => id === callId)?.arguments)
      if (input) return input
    }
  const cut = start.replace(/ \[truncated\]$/, '')
  return parsed(`${cut}"}`) ?? parsed(`${cut.slice(0, cut.lastIndexOf('\\'))}"}`) ?? {}
}

export function history({ id, cwd }: Session): History {
  const folder = sessionFolder(id, cwd)
  if (!folder) return {}
  const path = join(folder, CONVERSATION)
  const rows = [...rowsIn(path, RECENT_BYTES, rowSchema)]
  const promptIn = ({ type, content }: (typeof rows)[number]) =>
    type === 'user' ? /<user_query>\n([\s\S]*)\n<\/user_query>/.exec(content)?.[1] : undefined
  const prompts = rows.flatMap((row) => promptIn(row) ?? [])

  const last = rows.find((row) => row.type === 'assistant' || promptIn(row))
  if (last?.type !== 'assistant') return { prompts }
  const at = Math.floor(statSync(path).mtimeMs)
  if (!last.tool_calls.length) return { prompts, open: { kind: 'ending', at, text: last.content } }
  const [pending, ...others] = last.tool_calls.filter(({ id }) => !rows.some((row) => row.tool_call_id === id))
  // Of several calls, nothing says which one the dialog is for.
  if (!pending || others.length) return { prompts }
  const input = parsed(pending.arguments) ?? {}
  const call = callIn(pending.name, input, cwd)
  return { prompts, open: { kind: 'dialog', at, call, dialog: dialogOf(call, input, folder) } }
}
