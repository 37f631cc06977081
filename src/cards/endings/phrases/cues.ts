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
  /** The owner has a say in something. This and the next three are the signs of an implied ask. */
  ownersSay?: string[]
  /** The agent has something that it has not done yet. */
  heldBack?: string[]
  /** Something is unknown, undecided or missing. */
  undecided?: string[]
  /** The next step has a condition. */
  contingent?: string[]
  /** The agent goes on by itself, so the signs do not add up to an ask. */
  carriesOn?: string[]
  /** Within a question: someone else asks it, or it is put to someone else. */
  reported?: string[]
  /** Cancels a request when it comes just before it: a negation, the past, a condition, reported speech. */
  cancelBefore?: string[]
  /** Cancels a request anywhere in its sentence. */
  cancel?: string[]
  /** Cancels a likely or soft request anywhere in its sentence. */
  optional?: string[]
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
  /** A rhetorical shape that stays so with an `addressed` word in it: "Why should you care?" */
  explaining?: string[]
  /** A yes-or-no question about the effect of the agent's own work. */
  aboutTheWork?: string[]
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
  /** The agent proposes to do something itself. */
  proposal?: string[]
  /** A question that the agent could not be answering itself. */
  onlyOwnerAnswers?: string[]
  /** In the sentence after a question: looks like an answer but leaves it open. */
  provisional?: string[]
  /** In the sentence after a question: answers it, unless it was put to the owner. */
  finding?: string[]
  /** Introduces the agent's question to itself. */
  musing?: string[]
  /** Speaks to the owner, where a list item might otherwise be a step of a plan. */
  personal?: string[]
  /** Introduces what the agent will do or has done. */
  plan?: string[]
  faqTitle?: string[]
  greeting?: string[]
  signOff?: string[]
  /** Asks for a pick. */
  pick?: string[]
  /** Introduces alternatives. */
  alternatives?: string[]
  /** Introduces steps, findings or finished work. */
  steps?: string[]
  recommends?: string[]
}

/** A language besides English. Its table runs only on a message that has one of its marks. */
export interface Language extends Cues {
  /** Letters that English lacks. */
  letters: RegExp
  /** Common words that English lacks, separated by spaces, for messages without any of `letters`. */
  words?: string
}
