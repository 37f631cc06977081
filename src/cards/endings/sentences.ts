import type { Block } from './blocks.ts'
import { type Span, split } from './inline.ts'
import type { Phrases } from './phrases/index.ts'

export interface Sentence extends Span {
  /** What the phrase tables are matched against: see `wordsOf`. */
  words: string
  isQuestion: boolean
  block: Block
  blockIndex: number
  /** The sentence that introduces the list or table which this one is in. */
  leadIn?: Sentence
}

const BOUNDARY =
  /(?<=[.!?؟।][)]?) (?<!\b(?:e\.g|i\.e|vs|etc|approx|cf|z\. ?B|bzw|p\. ?ej)\. )(?!\((?:y|yes)\/|\[y\/|[:?])(?<! [=(,] ?\? )(?!(?<=\) )[a-z]{2,12}(?<!should|shall|do|can|is|please|which|want) )|(?<=[。！？])(?![。！？）)])|(?<=\p{Script=Han}[?!])(?=\p{Script=Han})/giu
const QUESTION_MARK =
  /(?<![=(,$] ?| \?)(?!(?<= )\?\?)[?？؟](?:[^\p{L}\d\uE000]{0,12}| ?[([][^()[\]]{1,80}[)\]][^\p{L}\d]{0,4})$/u
const CONTRACTIONS: [RegExp, string][] = [
  [/’/g, "'"],
  [/\bcan(?:'t| not)\b/g, 'cannot'],
  [/\bwon't\b/g, 'will not'],
  [/n't\b/g, ' not'],
  [/'ll\b/g, ' will'],
  [/\bi'm\b/g, 'i am'],
  [/\b(you|we|they)'re\b/g, '$1 are'],
  [/\b(i|you|we|they)'ve\b/g, '$1 have'],
  [/\b(i|you|we|it|that)'d\b/g, '$1 would'],
  [/\b(it|that|what|there|here|how|who|where)'s\b/g, '$1 is'],
  [/\b(?:pls|plz|kindly)\b/g, 'please'],
  [/\blmk\b/g, 'let me know'],
  [/\uE000+/g, '§'],
  [/^[^\p{L}\d§]+/u, ''],
]

/** Lower case, contractions spelt out, leading symbols gone, and `§` for each piece of code or quotation. */
export function wordsOf(masked: string): string {
  return CONTRACTIONS.reduce((text, [from, to]) => text.replace(from, to), masked.toLowerCase())
}

export function sentencesOf(blocks: Block[], { has }: Phrases): Sentence[] {
  const sentences: Sentence[] = []
  let lastProse: Sentence | undefined
  blocks.forEach((block, blockIndex) => {
    const listed = block.kind === 'item' || block.kind === 'row'
    for (const span of split(withoutPredicates(block), block.kind === 'row' ? /\|/g : BOUNDARY)) {
      const words = wordsOf(span.masked)
      if (!words) continue
      const isQuestion = QUESTION_MARK.test(span.masked) || has('unmarkedQuestion', words)
      const sentence = { ...span, words, isQuestion, block, blockIndex, leadIn: listed ? lastProse : undefined }
      sentences.push(sentence)
      if (!listed && block.indent === 0) lastProse = sentence
    }
  })
  return sentences
}

/** In prose with capitals, a question mark before a lower-case word belongs to a name: Ruby's `empty?`. */
function withoutPredicates({ plain, masked }: Span): Span {
  const isStatement = /^(?:I|The|It|This|We|[A-Z][a-z]{2,12}ed) /.test(masked)
  return { plain, masked: isStatement ? masked.replace(/(?<=\w)\?(?= (?!or |if )[a-z])/g, '_') : masked }
}
