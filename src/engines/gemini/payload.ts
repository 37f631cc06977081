import { closeSync, constants, openSync, readSync } from 'node:fs'
import * as z from 'zod'
import { absolutePath, maybe, record, sessionId, text } from '../lenient.ts'

const payloadSchema = z.object({
  session_id: sessionId,
  hook_event_name: z.string(),
  cwd: absolutePath,
  transcript_path: absolutePath,
  source: text,
  reason: text,
  trigger: text,
  prompt: text,
  prompt_response: text,
  tool_name: text,
  tool_input: record,
  tool_response: record,
  mcp_context: maybe(z.object({ server_name: z.string(), tool_name: z.string() })),
  notification_type: text,
  details: record,
})

export type Payload = z.output<typeof payloadSchema>

function idInHeader(transcript: string): string | undefined {
  try {
    const file = openSync(transcript, constants.O_RDONLY | constants.O_NONBLOCK)
    try {
      const head = Buffer.alloc(512)
      return /^[^\n]*?"sessionId": ?"([\w-]{1,200})"/.exec(head.toString('utf8', 0, readSync(file, head)))?.[1]
    } finally {
      closeSync(file)
    }
  } catch {
    return undefined
  }
}

/**
 * Each time that Gemini CLI falls back to another model, it makes up a new session id and tells no hook. The id that
 * lasts, and that `--resume` takes, is the one in the transcript.
 */
export function readPayload(given: unknown): Payload | undefined {
  const payload = payloadSchema.safeParse(given).data
  const transcript = payload?.transcript_path
  if (!transcript || transcript.endsWith(`-${payload.session_id.slice(0, 8)}.jsonl`)) return payload
  return { ...payload, session_id: idInHeader(transcript) ?? payload.session_id }
}
