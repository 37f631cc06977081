import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'

/** A prompt shorter than this answers a question; it does not describe a task. */
const SHORTEST_TASK = 25

/** What a session is doing, in the owner's own words, once the owner has typed `prompt`. */
export const taskAfter = (task: string, prompt: string): string =>
  prompt.startsWith('/') || (task && prompt.length < SHORTEST_TASK) ? task : oneLine(redact(prompt.slice(0, 2000)), 160)
