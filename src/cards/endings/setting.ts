import type { Block } from './blocks.ts'
import type { Cue, Phrases } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

/** A sentence with what surrounds it, and what the whole message says about the work. */
export interface Setting extends Phrases {
  sentence: Sentence
  previous?: Sentence
  next?: Sentence
  /** The words of the first statement after the sentence, where one follows closely; else empty. */
  reply: string
  /** The end of the words that introduce the sentence's list; else empty. */
  leadIn: string
  /** The words before a colon whose text the sentence continues, in its paragraph or in a run of questions; else empty. */
  opener: string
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
export function settingsOf(blocks: Block[], sentences: Sentence[], phrases: Phrases): Setting[] {
  const { has, matchesOf } = phrases
  const says = (cue: Cue) => sentences.some(({ words }) => standing(cue, words, phrases) !== undefined)
  const finished = says('finished')
  const stopped = says('stopped') || (!finished && says('obstacle'))
  const released = sentences.some(({ words }) => has('release', words))
  const hasFaq = says('faqTitle')
  // A letter drafted without quotation marks runs from its greeting to its sign-off.
  const greeting = sentences.findIndex(({ words }, at) => at > 0 && has('greeting', words))
  const signOff = greeting < 0 ? -1 : sentences.findIndex(({ words }, at) => at > greeting && has('signOff', words))
  let opener = ''
  return sentences.flatMap((sentence, at): Setting | [] => {
    if (at > greeting && at < signOff) return []
    const next = sentences[at + 1]
    const previous = sentences[at - 1]
    if (previous) opener = openerAfter(previous, sentence, opener)
    return {
      has,
      matchesOf,
      finished,
      stopped,
      released,
      hasFaq,
      opener,
      sentence,
      previous,
      next,
      reply: replyTo(sentence, sentences.slice(at + 1, at + 4)),
      // A lead-in can be as long as the message and is met once per item, so only its end is kept.
      leadIn: sentence.leadIn && !sentence.leadIn.isQuestion ? sentence.leadIn.words.slice(-200) : '',
      beforeQuoted: next?.block !== sentence.block && blocks[sentence.blockIndex + 1]?.kind === 'quoted',
    }
  })
}

/** The first phrase of `cue` that the words just before it do not cancel. */
export function standing(cue: Cue, words: string, { has, matchesOf }: Phrases): string | undefined {
  for (const match of matchesOf(cue, words)) {
    const joint = JOINT.exec(match.text)?.[0].length ?? 0
    const start = match.index + joint
    const before = words.slice(Math.max(0, start - 120), start)
    // "Not applying until I hear back": the negation is what makes it a request.
    const needsNegation = /^(?:until|till|unless)\b/.test(match.text) && !has('content', before)
    if (needsNegation || !has('cancelBefore', before)) return match.text.slice(joint).trim()
  }
  return undefined
}

export function introducesContent(words: string, { has }: Phrases): boolean {
  return has('content', words) && !has('forOwner', words)
}

function openerAfter(previous: Sentence, sentence: Sentence, opener: string): string {
  if (sentence.blockIndex - previous.blockIndex > 1) return ''
  if (/[:：]$/.test(previous.words)) return previous.words.slice(-200)
  if (previous.block !== sentence.block)
    return previous.isQuestion && previous.block.kind === sentence.block.kind ? opener : ''
  // A short text shown after a colon runs on; a longer one has usually ended.
  const [, before = '', shown = ''] = /^(.{1,200}:) (.{1,40})$/.exec(previous.words) ?? []
  return shown ? before : previous.isQuestion ? opener : ''
}

function replyTo(question: Sentence, following: Sentence[]): string {
  const reply = following.find((sentence) => !sentence.isQuestion || sentence.block !== question.block)
  if (!reply || reply.isQuestion) return ''
  const leavesItem = question.block.kind === 'item' && reply.block !== question.block
  return leavesItem && reply.block.indent <= question.block.indent ? '' : reply.words
}
