import type { Block } from './blocks.ts'
import { type Cue, has, matchesOf } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

/** A sentence with what surrounds it, and what the whole message says about the work. */
export interface Setting {
  sentence: Sentence
  previous?: Sentence
  next?: Sentence
  /** The words of the first statement after the sentence, where one follows closely; else empty. */
  reply: string
  /** The end of the words that introduce the sentence's list; else empty. */
  leadIn: string
  /** Code or a quotation comes straight after the sentence. */
  beforeQuoted: boolean
  finished: boolean
  stopped: boolean
  released: boolean
  hasFaq: boolean
}

export interface Verdict {
  ask: boolean
  why: string
}

const JOINT = /^(?:[,;:—–( -]{1,3}|(?:so|and|but|then|just|now|or) )?/

/** The setting of each sentence that the agent says in its own voice. */
export function settingsOf(blocks: Block[], sentences: Sentence[]): Setting[] {
  const says = (cue: Cue) => sentences.some(({ words }) => standing(cue, words) !== undefined)
  const finished = says('finished')
  const stopped = says('stopped') || (!finished && says('obstacle'))
  const released = sentences.some(({ words }) => has('release', words))
  const message = { finished, stopped, released, hasFaq: says('faqTitle') }
  // A letter drafted without quotation marks runs from its greeting to its sign-off.
  const greeting = sentences.findIndex(({ words }, at) => at > 0 && has('greeting', words))
  const signOff = greeting < 0 ? -1 : sentences.findIndex(({ words }, at) => at > greeting && has('signOff', words))
  return sentences.flatMap((sentence, at): Setting | [] => {
    if (at > greeting && at < signOff) return []
    const next = sentences[at + 1]
    return {
      ...message,
      sentence,
      previous: sentences[at - 1],
      next,
      reply: replyTo(sentence, sentences.slice(at + 1, at + 4)),
      // A lead-in can be as long as the message and is met once per item, so only its end is kept.
      leadIn: sentence.leadIn && !sentence.leadIn.isQuestion ? sentence.leadIn.words.slice(-200) : '',
      beforeQuoted: next?.block !== sentence.block && blocks[sentence.blockIndex + 1]?.kind === 'quoted',
    }
  })
}

/** The first phrase of `cue` that the words just before it do not cancel. */
export function standing(cue: Cue, words: string): string | undefined {
  for (const match of matchesOf(cue, words)) {
    const joint = JOINT.exec(match[0])?.[0].length ?? 0
    const start = match.index + joint
    const before = words.slice(Math.max(0, start - 120), start)
    // "Not applying until I hear back": the negation is what makes it a request.
    const needsNegation = /^(?:until|till|unless)\b/.test(match[0]) && !has('content', before)
    if (needsNegation || !has('cancelBefore', before)) return match[0].slice(joint).trim()
  }
  return undefined
}

export function introducesContent(words: string): boolean {
  return has('content', words) && !has('forOwner', words)
}

function replyTo(question: Sentence, following: Sentence[]): string {
  const reply = following.find((sentence) => !sentence.isQuestion || sentence.block !== question.block)
  if (!reply || reply.isQuestion) return ''
  const leavesItem = question.block.kind === 'item' && reply.block !== question.block
  return leavesItem && reply.block.indent <= question.block.indent ? '' : reply.words
}
