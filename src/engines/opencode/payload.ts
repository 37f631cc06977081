import * as z from 'zod'
import { absolutePath, maybe, record, sessionId, text } from '../lenient.ts'

const flag = maybe(z.boolean())
const texts = z.array(z.string()).catch([])
const option = z.object({ label: z.string(), description: text })

export const questionsSchema = z
  .array(z.object({ question: z.string(), header: text, multiple: flag, options: z.array(option).max(50).catch([]) }))
  .min(1)
  .max(20)

/** What the plugin posts. `request`, `error` and a call's `args` are OpenCode's own, as they came. */
export const payloadSchema = z.object({
  event: z.string(),
  session: z.object({
    id: sessionId,
    directory: absolutePath,
    pid: maybe(z.int32().positive()),
    attended: flag,
  }),
  subagent: flag,
  mute: flag,
  text,
  typed: flag,
  skill: text,
  failed: flag,
  refused: flag,
  deleted: flag,
  answers: maybe(z.array(texts)),
  error: maybe(z.object({ name: text, data: maybe(z.object({ message: text })) })),
  call: maybe(z.object({ id: text, tool: z.string(), args: record, servers: texts })),
  request: maybe(
    z.object({
      id: z.string(),
      permission: text,
      patterns: texts,
      always: texts,
      metadata: record,
      questions: maybe(questionsSchema),
    }),
  ),
})

export type Payload = z.output<typeof payloadSchema>
