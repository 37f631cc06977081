import { type Cue, has, matchesOf } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

export interface Verdict {
  sentence: Sentence
  ask: boolean
  why: string
}

/** A question with what surrounds it. */
interface Setting {
  sentence: Sentence
  previous?: Sentence
  next?: Sentence
  /** The words of the first statement after the question, where one follows closely; else empty. */
  reply: string
  /** Code or a quotation comes straight after the question. */
  beforeQuoted: boolean
  stopped: boolean
  released: boolean
}

/** The first rule that fits a question decides it. */
const QUESTION_RULES: { ask: boolean; why: string; fits: (setting: Setting) => boolean }[] = [
  { ask: false, why: 'a closing courtesy', fits: ({ sentence }) => isCourtesy(sentence) },
  { ask: false, why: 'a question that is content or reported', fits: isContent },
  { ask: false, why: 'a question that the message answers', fits: isAnswered },
  { ask: false, why: 'the message says that it needs no reply', fits: ({ released, next }) => released && !!next },
  { ask: false, why: 'a rhetorical question', fits: isRhetorical },
  { ask: true, why: 'a question put to the owner', fits: ({ sentence }) => has('addressed', sentence.words) },
  { ask: false, why: 'a question used as a heading', fits: (s) => isHeading(s) && !isOpen(s) },
  { ask: true, why: 'a question left unanswered', fits: () => true },
]

const EXPLAINING =
  /^(?:so,? |and |but )?(?:why|how come|what (?:does|did) (?:this|that|it) mean|how (?:do|can|did) (?:i|you) (?!want|prefer|feel|think))/

/** Judges every sentence that looks like an ask, in the message's order. */
export function verdictsOf(sentences: Sentence[], isQuoted: (blockIndex: number) => boolean): Verdict[] {
  const stopped = sentences.some(({ words }) => standing('stopped', words) !== undefined)
  const released = sentences.some(({ words }) => has('release', words))
  return sentences.flatMap((sentence, index): Verdict | [] => {
    const [previous, next] = [sentences[index - 1], sentences[index + 1]]
    const beforeQuoted = next?.block !== sentence.block && isQuoted(sentence.blockIndex + 1)
    const reply = replyTo(sentence, sentences.slice(index + 1, index + 4))
    const setting = { sentence, previous, next, reply, beforeQuoted, stopped, released }
    const rule = sentence.isQuestion ? QUESTION_RULES.find(({ fits }) => fits(setting)) : judgeStatement(setting)
    return rule ? { sentence, ask: rule.ask, why: rule.why } : []
  })
}

function judgeStatement(setting: Setting): Omit<Verdict, 'sentence'> | undefined {
  const { sentence, next, stopped, released } = setting
  const { words } = sentence
  const firm = standing('request', words)
  const phrase = firm ?? (stopped && !released ? standing('softRequest', words) : undefined)
  if (phrase === undefined) return undefined
  const isEmptySection = words.length < 30 && /^(?:none|nothing|n\/a)\b/.test(next?.words ?? '')
  if (has('cancel', words) || isEmptySection) return { ask: false, why: `"${phrase}" asks for nothing now` }
  if (!firm && has('courtesy', words)) return { ask: false, why: 'a closing courtesy' }
  if (isListedContent(sentence)) return { ask: false, why: `"${phrase}" is in a list of content` }
  return { ask: true, why: firm ? `a request to the owner: "${phrase}"` : `stopped, with a request: "${phrase}"` }
}

/** The first phrase of `cue` that the words just before it do not cancel. */
function standing(cue: Cue, words: string): string | undefined {
  for (const match of matchesOf(cue, words)) {
    const joint = /^(?:[,;:—–( -]{1,3}|(?:so|and|but|then|just|now|or) )?/.exec(match[0])?.[0].length ?? 0
    const start = match.index + joint
    const before = words.slice(Math.max(0, start - 120), start)
    if (!has('cancelBefore', before)) return match[0].slice(joint).trim()
  }
  return undefined
}

function replyTo(question: Sentence, following: Sentence[]): string {
  const reply = following.find((sentence) => !sentence.isQuestion || sentence.block !== question.block)
  if (!reply || reply.isQuestion) return ''
  const isSibling = question.block.kind === 'item' && reply.block !== question.block
  return isSibling && reply.block.indent <= question.block.indent ? '' : reply.words
}

function isCourtesy({ words }: Sentence): boolean {
  return (
    has('courtesy', words) &&
    !/\b(?:(?:should|shall) i|before i|want me to [a-z]{2,12} (?!any|some)|or (?:do|is|would))/.test(words)
  )
}

function isListedContent({ leadIn }: Sentence): boolean {
  if (!leadIn || leadIn.isQuestion) return false
  // A lead-in can be as long as the message and is met once per item, so only its end is read.
  const words = leadIn.words.slice(-200)
  return has('content', words) && !has('forOwner', words)
}

function isContent({ sentence, previous }: Setting): boolean {
  if (isListedContent(sentence)) return true
  const { words } = sentence
  const ownQuestion = /\b(?:(?:should|shall|may|can) i|do you want|want me to|would you like me)\b/.test(words)
  const introduction = words.slice(
    0,
    Math.max(words.lastIndexOf(':'), /^you [a-z ]{1,12}/.exec(words)?.[0].length ?? -1) + 1,
  )
  if (has('content', introduction) && !has('forOwner', introduction) && !ownQuestion) return true
  if (!previous || sentence.leadIn) return false
  if (/asked myself|i wondered/.test(previous.words)) return true
  const introduces = /[:：]$/.test(previous.words) && sentence.blockIndex - previous.blockIndex === 1
  return introduces && has('content', previous.words) && !has('forOwner', previous.words)
}

function isAnswered({ sentence, next, reply }: Setting): boolean {
  const offersAnswers = next?.block.kind === 'item' && next.block !== sentence.block
  if (offersAnswers || !has('answer', reply)) return false
  // "Shall I merge? Nothing else touches it" gives a reason for the proposal, not the owner's answer.
  if (/\b(?:do|would|can|could|are|will) you\b|\bwant me to\b|\bshall i\b/.test(sentence.words)) return false
  if (
    has('addressed', sentence.words) &&
    /^(?:nothing|none|neither|nobody|only|i (?:checked|tested|ran|looked|verified|searched|grepped|tried))\b/.test(
      reply,
    )
  )
    return false
  return !/\byes or no\b|\bif (?:so|not|yes)\b/.test(reply)
}

function isOpen({ reply, stopped }: Setting): boolean {
  return stopped || has('unsure', reply)
}

function isRhetorical(setting: Setting): boolean {
  const { sentence, reply, beforeQuoted } = setting
  if ((!reply && !beforeQuoted) || !has('rhetorical', sentence.words)) return false
  if (sentence.leadIn && has('forOwner', sentence.leadIn.words.slice(-200))) return false
  if (EXPLAINING.test(sentence.words)) return !/^i (?:cannot|could not|do not|need)/.test(reply)
  return !has('addressed', sentence.words) && !isOpen(setting)
}

function isHeading({ sentence, reply }: Setting): boolean {
  const { kind, source } = sentence.block
  return reply !== '' && (kind === 'heading' || kind === 'row' || (source.startsWith('**') && /\?\*\* \S/.test(source)))
}
