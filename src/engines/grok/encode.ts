import type { Verdict } from '../../sessions/events.ts'
import { callAt } from './decode.ts'
import { memoryOf } from './memory.ts'
import { payloadSchema } from './payload.ts'

const EVENT_NAMES: Record<string, string> = {
  pre_tool_use: 'PreToolUse',
  post_tool_use: 'PostToolUse',
  post_tool_use_failure: 'PostToolUseFailure',
  stop: 'Stop',
}

export function encode({ deny, ask, context, picker }: Verdict, given: unknown): object | undefined {
  // Always-approve mode answers a hook's `ask` by itself, so what needs the owner is refused instead.
  const refusal = deny ?? ask
  if (!(refusal || context || picker)) return undefined
  const payload = payloadSchema.parse(given)
  const hookEventName = EVENT_NAMES[payload.hookEventName]
  if (!hookEventName) return undefined

  // A refused call has no dialog, and a picker that Rostrum filled raises no card.
  const settled = (refusal || picker) && callAt(payload)
  if (settled) memoryOf(payload.sessionId).calls.end(settled.call)
  const questions = picker?.map(({ question, multi, options }) => ({
    question,
    multi_select: Boolean(multi),
    options: options.map(({ label, description = '' }) => ({ label, description })),
  }))
  return {
    hookSpecificOutput: {
      hookEventName,
      ...(refusal && { permissionDecision: 'deny', permissionDecisionReason: refusal }),
      updatedInput: questions && { questions },
      additionalContext: context,
    },
  }
}
