import { openCalls, perSession } from '../open-calls.ts'

interface Memory {
  calls: ReturnType<typeof openCalls>
  /** What the model had said when its turn was last kept going. */
  said: string
  /** Text for the model that was given as a call began, which Gemini CLI takes only with a result. */
  context: string[]
  /** What the turn's prompt brought, until the model has replied. Esc before then takes the prompt out of the conversation. */
  unanswered?: string
  /** The parent of its last hook. */
  process?: number
}

export const memoryOf = perSession((): Memory => ({ calls: openCalls(), said: '', context: [] }))
