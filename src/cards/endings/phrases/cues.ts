/**
 * One language's phrases. A row is the source of a regular expression, matched against one sentence's
 * `words`. In a row, `…` is a gap of up to 60 characters and `¶` is the start of a clause. Rows use no
 * unbounded repetition, which keeps matching linear.
 */
export interface Cues {
  /** Needs the owner, with or without a question mark. */
  request: string[]
  /** Needs the owner unless the message reports finished work and is not stopped. */
  likelyRequest?: string[]
  /** Needs the owner only in a message that also has a `stopped` cue. */
  softRequest?: string[]
  /** The work cannot or will not go on. */
  stopped?: string[]
  /** Counts as `stopped` unless the message reports finished work. */
  obstacle?: string[]
  /** Cancels a request when it comes just before it: a negation, the past, a condition, reported speech. */
  cancelBefore?: string[]
  /** Cancels a request anywhere in its sentence. */
  cancel?: string[]
  /** Says that the whole message wants no reply. */
  release?: string[]
  /** A closing politeness. */
  courtesy: string[]
  /** A question written without a question mark. */
  unmarkedQuestion?: string[]
  /** Marks a question as put to the owner. */
  addressed: string[]
  /** The shape of a question that an author asks in order to explain. */
  rhetorical: string[]
  /** In the sentence after a question: answers it. */
  answer: string[]
  /** In the sentence after a question: the agent does not know, or waits. */
  unsure?: string[]
  /** Reports finished work. */
  finished?: string[]
  /** In the sentence after a question: explains rather than wonders. */
  reason?: string[]
  /** Introduces questions that belong to someone or something else. */
  content?: string[]
  /** Introduces questions or tasks for the owner. */
  forOwner?: string[]
  /** Asks for a pick. */
  pick?: string[]
  /** Introduces alternatives. */
  alternatives?: string[]
  /** Introduces steps, findings or finished work. */
  steps?: string[]
  recommends?: string[]
}
