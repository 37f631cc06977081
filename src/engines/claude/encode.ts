import type { DialogAnswer, Verdict } from '../../sessions/events.ts'
import { type Payload, payloadSchema } from './payload.ts'
import { questionsOf } from './tools.ts'

function decisionOf(answer: DialogAnswer, { tool_name: tool, tool_input: input, permission_suggestions }: Payload) {
  if (answer.kind === 'deny') return { behavior: 'deny', message: answer.message }
  if (answer.kind === 'picks') {
    // The labels come from the hook's own payload, so a card's redacted copy never reaches the model.
    const answers = (questionsOf(input) ?? []).map(({ question, options }, place) => {
      const { options: picked = [], text } = answer.picks[place] ?? {}
      return [question, [...picked.map((option) => options[option]?.label), text].filter(Boolean).join(', ')]
    })
    return { behavior: 'allow', updatedInput: { ...input, answers: Object.fromEntries(answers) } }
  }
  // Without `updatedInput`, an approval of a plan is ignored.
  if (tool === 'ExitPlanMode') {
    const acceptEdits = [{ type: 'setMode', mode: 'acceptEdits', destination: 'session' }]
    return { behavior: 'allow', updatedInput: {}, updatedPermissions: answer.always ? acceptEdits : undefined }
  }
  return { behavior: 'allow', updatedPermissions: answer.always ? permission_suggestions : undefined }
}

export function encode({ deny, ask, context, answer, picker, title }: Verdict, given: unknown): object | undefined {
  if (!(deny || ask || context || answer || picker || title)) return undefined
  const payload = payloadSchema.parse(given)
  const hookEventName = payload.hook_event_name
  if (hookEventName === 'Stop') return { decision: 'block', reason: context }
  const questions = picker?.map(({ multi, ...question }) => ({ ...question, multiSelect: Boolean(multi) }))
  return {
    hookSpecificOutput: {
      hookEventName,
      permissionDecision: deny ? 'deny' : ask ? 'ask' : undefined,
      permissionDecisionReason: deny ?? ask,
      updatedInput: questions && { questions },
      additionalContext: context,
      sessionTitle: title,
      decision: answer && decisionOf(answer, payload),
    },
  }
}
