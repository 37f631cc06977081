import * as z from 'zod'
import { absolutePath, sessionId, text } from '../lenient.ts'

/** Grok repeats some fields in Claude Code's spelling, but only the camelCase ones are complete. */
export const payloadSchema = z.object({
  sessionId,
  /** In snake_case, such as `pre_tool_use`. */
  hookEventName: z.string(),
  cwd: absolutePath,
  transcriptPath: absolutePath,
  promptId: text,
  prompt: text,
  source: text,
  reason: text,
  cancelledBy: text,
  error: text,
  lastAssistantMessage: text,
  notificationType: text,
  message: text,
  subagentId: text,
  subagentType: text,
  toolName: text,
  toolUseId: text,
  /** An object, or past 128 KB the start of its JSON. */
  toolInput: z.unknown().optional(),
  toolResult: z.unknown().optional(),
})

export type Payload = z.output<typeof payloadSchema>
