import { closeSync, openSync, readSync, statSync } from 'node:fs'
import * as z from 'zod'
import { tailOf } from '../../base/files.ts'
import type { History, Question } from '../../sessions/events.ts'
import type { Session } from '../../sessions/registry.ts'
import { maybe, record, text } from '../lenient.ts'
import { asyncQuestionsIn } from './tools.ts'

/** The first line goes on for pages, but what is wanted of it comes early. */
const HEAD_BYTES = 8192
const TAIL_BYTES = 2 ** 20
/** Starts the client id of each prompt that Rostrum sends. */
export const OUR_PROMPT = 'rostrum-'

export const sizeOf = (rollout: string): number | undefined => statSync(rollout, { throwIfNoEntry: false })?.size

/** Where a session began, and whether it has a window. */
export function originOf(rollout: string): { cwd?: string; attended: boolean } | undefined {
  try {
    if (!statSync(rollout).isFile()) return undefined
    const buffer = Buffer.alloc(HEAD_BYTES)
    const file = openSync(rollout, 'r')
    try {
      const head = buffer.toString('utf8', 0, readSync(file, buffer))
      const field = (name: string): string | undefined =>
        JSON.parse(new RegExp(`"${name}":("(?:[^"\\\\]|\\\\.)*")`).exec(head)?.[1] ?? 'null') ?? undefined
      return { cwd: field('cwd'), attended: field('source') !== 'exec' }
    } finally {
      closeSync(file)
    }
  } catch {
    return undefined
  }
}

export const contentSchema = z
  .array(z.object({ text }))
  .transform((parts) => parts.flatMap((part) => part.text ?? []).join('\n'))
  .catch('')

const lineSchema = z.object({
  timestamp: z.string(),
  payload: z.object({
    type: z.string(),
    last_agent_message: text,
    item: maybe(z.object({ type: text, client_id: text, delivery: text, content: contentSchema, questions: record })),
  }),
})

function* eventsIn(rollout: string) {
  for (const line of tailOf(rollout, TAIL_BYTES).split('\n')) {
    if (!line.includes('"type":"event_msg"')) continue
    try {
      yield lineSchema.parse(JSON.parse(line))
    } catch {}
  }
}

const inProse = ({ question, options }: Question) =>
  [`${question}\n`, ...options.map(({ label }, place) => `${place + 1}. ${label}`)].join('\n')

/** Open dialogs are not in the rollout: the app-server replays those. */
export function history({ transcript }: Session): History {
  const prompts: string[] = []
  let open: History['open']
  let asked: string | undefined
  for (const { timestamp, payload } of transcript ? eventsIn(transcript) : []) {
    const { type, item } = payload
    if (type === 'task_started') [open, asked] = [undefined, undefined]
    if (item?.type === 'UserMessage') {
      asked = undefined
      if (!item.client_id?.startsWith(OUR_PROMPT)) prompts.unshift(item.content)
    }
    if (item?.delivery === 'async')
      asked = asyncQuestionsIn({ ...item, message: item.content })
        .map(inProse)
        .join('\n\n')
    const ending = type === 'task_complete' && (asked ?? payload.last_agent_message)
    if (ending) open = { kind: 'ending', text: ending, at: Date.parse(timestamp) || 0 }
  }
  return { prompts, open }
}
