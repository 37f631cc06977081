import { type Block, blocksOf } from './blocks.ts'
import { impliedAsks } from './implied.ts'
import { spelledOut } from './inline-options.ts'
import { shorten } from './labels.ts'
import { type Choices, listedOptions } from './listed-options.ts'
import { type Phrases, phrasesFor } from './phrases/index.ts'
import { COURTESY, judgeQuestion } from './questions.ts'
import { recommendedIn } from './recommendation.ts'
import { judgeStatement } from './requests.ts'
import { type Sentence, sentencesOf } from './sentences.ts'
import { settingsOf } from './setting.ts'

export interface Ending {
  /** The message needs the owner: it asks, requests, or is blocked on them. */
  ask: boolean
  /** The sentences that ask, as one paragraph of plain text; empty when `ask` is false. */
  question: string
  /** The choices offered, in the message's order. */
  options: string[]
  /** The index of the option that the message recommends. */
  recommended?: number
  /** One line that names the rule which decided. */
  why: string
}

const MAX_QUESTION = 300
const MAX_MESSAGE = 64 * 1024

/** Reads an agent's last message of a turn. Never throws; of a message over 64 KB it reads only both ends. */
export function readEnding(text: string): Ending {
  const blocks = blocksAtEnds(text.replace(/\r\n?/g, '\n'))
  const phrases = phrasesFor(blocks.map(({ masked }) => masked).join(' '))
  const sentences = sentencesOf(blocks, phrases)
  const settings = settingsOf(blocks, sentences, phrases)
  const verdicts = settings.flatMap((setting) => {
    const { sentence } = setting
    const verdict = sentence.isQuestion ? judgeQuestion(setting) : judgeStatement(setting)
    return verdict ? { ...verdict, sentence } : []
  })
  // "What next?" is only a courtesy until choices follow it.
  const opensList = ({ sentence, why }: (typeof verdicts)[number]) =>
    why === COURTESY &&
    blocks[sentence.blockIndex + 1]?.kind === 'item' &&
    listedOptions(blocks, sentences, [sentence], phrases)
  const stated = verdicts.flatMap((verdict) =>
    verdict.ask ? verdict : opensList(verdict) ? { ...verdict, why: 'a question followed by its choices' } : [],
  )
  const found = stated.length > 0 ? stated : impliedAsks(settings)
  const deciding = found.find(({ sentence }) => sentence.isQuestion) ?? found[0]
  if (!deciding) {
    return { ask: false, question: '', options: [], why: verdicts.at(-1)?.why ?? 'no question or request to the owner' }
  }
  const asks = found.map(({ sentence }) => sentence)
  const choices = choicesOf(blocks, sentences, asks, phrases)
  return { ask: true, question: headingOf(asks, sentences), ...choices, why: deciding.why }
}

function blocksAtEnds(text: string): Block[] {
  if (text.length <= MAX_MESSAGE) return blocksOf(text)
  const tailStart = text.length - MAX_MESSAGE / 2
  // The tail may begin inside a code block; reopening its fence keeps code and prose the right way round.
  let fence = ''
  for (const [, marks = ''] of text.slice(0, tailStart).matchAll(/^ {0,8}(`{3,}|~{3,})/gm)) {
    if (!fence) fence = marks
    else if (marks.startsWith(fence)) fence = ''
  }
  const head = text.slice(0, MAX_MESSAGE / 2)
  const tail = text.slice(tailStart)
  const wholeLines = tail.slice(tail.trimEnd().indexOf('\n') + 1)
  return [...blocksOf(head), ...blocksOf(`${fence}\n${wholeLines}`)]
}

function choicesOf(blocks: Block[], sentences: Sentence[], asks: Sentence[], phrases: Phrases): Choices {
  const questions = asks.filter(({ isQuestion }) => isQuestion)
  const listed = listedOptions(blocks, sentences, asks, phrases)
  const severalQuestions = questions.filter(({ block }) => block.kind === 'item').length > 1
  const inline = () => (severalQuestions ? [] : spelledOut(sentences, asks, phrases))
  const options = listed?.options ?? inline()
  const recommended =
    listed?.recommended ?? (options.length > 0 ? recommendedIn(sentences, options, phrases) : undefined)
  return recommended === undefined ? { options } : { options, recommended }
}

/** Questions make a better heading than requests. A very short ask ("Your call.") gets the sentence before it. */
function headingOf(asks: Sentence[], sentences: Sentence[]): string {
  const questions = asks.filter(({ isQuestion }) => isQuestion)
  const prose = asks.filter(({ block }) => block.kind !== 'heading')
  const chosen = [questions, prose, asks].find(({ length }) => length > 0) ?? []
  const [first] = chosen
  let heading = chosen.map(({ plain }) => plain).join(' ')
  if (first && chosen.length === 1) {
    const at = sentences.indexOf(first)
    const before = sentences[at - 1]
    const after = sentences
      .slice(at + 1, at + 9)
      .filter((next) => next.leadIn === first || next.blockIndex === first.blockIndex + 1)
    const isLeadIn = first.block.kind === 'heading' || !/[.?!。？！]/.test(first.masked.slice(-4))
    if (isLeadIn && heading.length < 40) heading = withDetail(heading, after)
    else if (heading.length < 20 && before?.block === first.block && before.plain.length < 270)
      heading = `${before.plain} ${heading}`
  }
  return shorten(heading, MAX_QUESTION)
}

function withDetail(leadIn: string, detail: Sentence[]): string {
  if (detail.length === 0) return leadIn
  const text = detail.map(({ plain }) => plain).join(detail[0]?.block.kind === 'item' ? ' / ' : ' ')
  return `${leadIn.replace(/[:：]$/, '')}: ${text}`
}
