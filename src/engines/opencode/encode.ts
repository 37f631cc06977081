import type { DialogAnswer, Question, Verdict } from '../../sessions/events.ts'
import { payloadSchema } from './payload.ts'
import type { Reply } from './plugin/api.ts'

function bodyFor(answer: DialogAnswer, payload: unknown): object {
  // Without a message, a rejection would end the turn.
  if (answer.kind === 'deny') return { reply: 'reject', message: answer.message }
  if (answer.kind === 'allow') return { reply: answer.always ? 'always' : 'once' }
  // The labels are the picker's own, since a card holds a redacted copy.
  const questions = payloadSchema.safeParse(payload).data?.request?.questions ?? []
  const answers = answer.picks.map(({ options, text }, place) =>
    [...options.map((option) => questions[place]?.options[option]?.label), text].filter(Boolean),
  )
  return { answers }
}

/** OpenCode requires a header and descriptions. */
const asNative = ({ question, header = '', multi = false, options }: Question) => ({
  question,
  header,
  multiple: multi,
  options: options.map(({ label, description = '' }) => ({ label, description })),
})

export function encode({ deny, ask, context, answer, picker }: Verdict, payload: unknown): Reply | undefined {
  if (!(deny || ask || context || answer || picker)) return undefined
  return {
    // A plugin cannot open a dialog, so what needs one must not run.
    deny: deny ?? ask,
    context,
    args: picker && { questions: picker.map(asNative) },
    answer: answer && bodyFor(answer, payload),
  }
}
