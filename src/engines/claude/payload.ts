import * as z from 'zod'
import { absolutePath, maybe, record, sessionId, text } from '../lenient.ts'

export const questionsSchema = z
  .array(
    z.object({
      question: z.string(),
      header: text,
      multiSelect: maybe(z.boolean()),
      options: z
        .array(z.object({ label: z.string(), description: text }))
        .max(50)
        .catch([]),
    }),
  )
  .min(1)
  .max(20)

export const payloadSchema = z.object({
  session_id: sessionId,
  hook_event_name: z.string(),
  cwd: absolutePath,
  transcript_path: absolutePath,
  agent_id: text,
  permission_mode: text,
  source: text,
  reason: text,
  prompt: text,
  error: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: record,
  tool_response: record,
  permission_suggestions: z.array(record).catch([]),
  /** What the mod knows beyond a command hook's payload. */
  rostrum: maybe(
    z.object({
      pid: maybe(z.number().int().positive()),
      attended: maybe(z.boolean()),
      parent: text,
      request: text,
      typed: maybe(z.boolean()),
      mute: maybe(z.boolean()),
    }),
  ),
})

export type Payload = z.output<typeof payloadSchema>
