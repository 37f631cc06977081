import type { Question, Verdict } from '../../sessions/events.ts'
import { memoryOf } from './memory.ts'
import { type Payload, readPayload } from './payload.ts'
import { callIn } from './tools.ts'

const joined = (...texts: (string | undefined)[]) => texts.filter(Boolean).join('\n\n')

const choiceOf = ({ question, header = 'Question', multi, options }: Question) => ({
  type: 'choice',
  question,
  header,
  multiSelect: Boolean(multi),
  options: options.map(({ label, description = '' }) => ({ label, description })),
})

function beforeTool({ deny, ask, context, picker }: Verdict, payload: Payload): object | undefined {
  const memory = memoryOf(payload.session_id)
  // The desk could not answer the dialog that an `ask` opens, so what needs the owner is refused instead.
  const reason = deny ?? ask
  // A refused call has no dialog, and a picker that Rostrum filled raises no card.
  if (reason || picker) memory.calls.end(callIn(payload))
  if (reason) return { decision: 'deny', reason }
  if (context) memory.context.push(context)
  return picker && { hookSpecificOutput: { tool_input: { questions: picker.map(choiceOf) } } }
}

export function encode(verdict: Verdict, given: unknown): object | undefined {
  const payload = readPayload(given)
  if (!payload) return undefined
  const { hook_event_name: hookEventName } = payload
  const memory = memoryOf(payload.session_id)
  if (hookEventName === 'BeforeTool' || hookEventName === 'AfterAgent') memory.unanswered = undefined
  if (hookEventName === 'BeforeTool') return beforeTool(verdict, payload)
  if (hookEventName === 'AfterAgent') {
    memory.said = verdict.context ? (payload.prompt_response ?? '') : ''
    const systemMessage = 'mail from Rostrum keeps this turn going'
    return verdict.context ? { decision: 'deny', reason: verdict.context, systemMessage } : undefined
  }
  const prompting = hookEventName === 'BeforeAgent'
  const kept = hookEventName === 'AfterTool' ? memory.context.splice(0) : prompting ? [memory.unanswered] : []
  const additionalContext = joined(...kept, verdict.context)
  if (prompting)
    memory.unanswered = joined(payload.prompt?.startsWith('[rostrum]') ? payload.prompt : '', additionalContext)
  return additionalContext ? { hookSpecificOutput: { hookEventName, additionalContext } } : undefined
}
