import * as z from 'zod'

/** A field that a newer Claude Code has reshaped reads as absent, so that the rest of the event still counts. */
const maybe = <Shape extends z.ZodType>(shape: Shape) => shape.optional().catch(undefined)
const text = maybe(z.string())
const record = z.custom<Record<string, unknown>>((value) => typeof value === 'object' && value !== null).catch({})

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
  session_id: z.string().min(1).max(200),
  hook_event_name: z.string(),
  cwd: maybe(z.string().startsWith('/').max(4096)),
  transcript_path: maybe(z.string().startsWith('/').max(4096)),
  agent_id: text,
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
