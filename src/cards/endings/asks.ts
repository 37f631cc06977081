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
  finished: boolean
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
  { ask: false, why: 'a question followed by its explanation', fits: isExplained },
  { ask: true, why: 'a question left unanswered', fits: () => true },
]

const EXPLAINING =
  /^(?:(?:so|and|but|hmm),? )?(?:why|how come|what (?:does|did) (?:this|that|it) mean|how (?:do|can|did) (?:i|you) (?!want|prefer|feel|think))/

/** Judges every sentence that looks like an ask, in the message's order. */
export function verdictsOf(sentences: Sentence[], isQuoted: (blockIndex: number) => boolean): Verdict[] {
  const says = (cue: Cue) => sentences.some(({ words }) => standing(cue, words) !== undefined)
  const finished = says('finished')
  const stopped = says('stopped') || (!finished && says('obstacle'))
  const released = sentences.some(({ words }) => has('release', words))
  const letter = letterIn(sentences)
  return sentences.flatMap((sentence, index): Verdict | [] => {
    if (index > letter.from && index < letter.to) return []
    const [previous, next] = [sentences[index - 1], sentences[index + 1]]
    const beforeQuoted = next?.block !== sentence.block && isQuoted(sentence.blockIndex + 1)
    const reply = replyTo(sentence, sentences.slice(index + 1, index + 4))
    const setting = { sentence, previous, next, reply, beforeQuoted, stopped, released, finished }
    const rule = sentence.isQuestion ? QUESTION_RULES.find(({ fits }) => fits(setting)) : judgeStatement(setting)
    return rule ? { sentence, ask: rule.ask, why: rule.why } : []
  })
}

function judgeStatement(setting: Setting): Omit<Verdict, 'sentence'> | undefined {
  const { sentence, next, stopped, released, finished } = setting
  const { words } = sentence
  const firm = standing('request', words)
  const likely = !released && (stopped || !finished) ? standing('likelyRequest', words) : undefined
  const phrase = firm ?? likely ?? (!released && stopped ? standing('softRequest', words) : undefined)
  if (phrase === undefined) return undefined
  const isEmptySection = words.length < 30 && /^(?:none|nothing|n\/a)\b/.test(next?.words ?? '')
  if (has('cancel', words) || isEmptySection) return { ask: false, why: `"${phrase}" asks for nothing now` }
  if (!firm && has('courtesy', words)) return { ask: false, why: 'a closing courtesy' }
  if (isListedContent(sentence)) return { ask: false, why: `"${phrase}" is in a list of content` }
  return { ask: true, why: firm ? `a request to the owner: "${phrase}"` : `unfinished work and a request: "${phrase}"` }
}

/** The first phrase of `cue` that the words just before it do not cancel. */
function standing(cue: Cue, words: string): string | undefined {
  for (const match of matchesOf(cue, words)) {
    const joint = /^(?:[,;:—–( -]{1,3}|(?:so|and|but|then|just|now|or) )?/.exec(match[0])?.[0].length ?? 0
    const start = match.index + joint
    const before = words.slice(Math.max(0, start - 120), start)
    // "Not applying until I hear back": the negation is what makes it a request.
    const needsNegation = /^(?:until|till|unless)\b/.test(match[0]) && !has('content', before)
    if (needsNegation || !has('cancelBefore', before)) return match[0].slice(joint).trim()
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
  if (sentence.block.kind === 'item' && /\? ?[✅❌✓✔✗]/u.test(sentence.block.masked.slice(-8))) return true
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
  if (EXPLAINING.test(sentence.words))
    return !/^(?:i (?:cannot|could not|do not|need)|if (?:that|it|so|not|there))/.test(reply)
  return !has('addressed', sentence.words) && !isOpen(setting)
}

function isHeading({ sentence, reply }: Setting): boolean {
  const { kind, source } = sentence.block
  return (
    reply !== '' &&
    (kind === 'heading' ||
      (kind === 'paragraph' && /^\*\*[^*]{1,80}\*\*$/.test(source) && /^any /.test(sentence.words)) ||
      kind === 'row' ||
      (source.startsWith('**') && /\?\*\* \S/.test(source)))
  )
}

/** "Will this affect users? Their sessions stay valid." Unlike "Is it in use?", it asks about the agent's own work. */
function isExplained(setting: Setting): boolean {
  const { sentence, next, reply, finished } = setting
  if (!reply || isOpen(setting) || next?.block !== sentence.block || / or /.test(sentence.words)) return false
  const aboutTheWork =
    /^(?:(?:so|and|but),? )?(?:will|would|does|did|could|can|is|was) (?:this|it|that|i|the (?:fix|change))\b/
  if (aboutTheWork.test(sentence.words)) return finished || has('reason', reply)
  return has('finished', reply)
}

/** The sentences of a letter drafted without quotation marks, from its greeting to its sign-off. */
function letterIn(sentences: Sentence[]): { from: number; to: number } {
  const from = sentences.findIndex(
    ({ words }, at) => at > 0 && /^(?:(?:hi|hello|hey|dear) .{1,30}[,!]$|subject: )/.test(words),
  )
  const to = sentences.findIndex(
    ({ words }, at) => at > from && /^(?:thanks|thank you|best|cheers|sincerely|(?:best |kind )?regards),/.test(words),
  )
  return from < 0 ? { from: 0, to: 0 } : { from, to }
}
