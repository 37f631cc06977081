import type { Verdict } from '../../sessions/events.ts'
import { payloadSchema } from './decode.ts'

export function encode({ deny, ask, context }: Verdict, payload: unknown): object | undefined {
  // Codex runs a call whose hook says "ask".
  const refusal = deny ?? ask
  if (!refusal && !context) return undefined
  const { hook_event_name: hookEventName } = payloadSchema.parse(payload)
  if (hookEventName === 'Stop') return { decision: 'block', reason: context }
  return {
    hookSpecificOutput: {
      hookEventName,
      permissionDecision: refusal && 'deny',
      permissionDecisionReason: refusal,
      additionalContext: context,
    },
  }
}
