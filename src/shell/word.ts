import { resolve } from 'node:path'
import type { Invocation, Word } from './types.ts'

const NOBODY: readonly Invocation[] = []
const MOST_SOURCES = 32

export const literal = (text: string): Word => ({
  text,
  known: true,
  head: text,
  glob: false,
  assumed: false,
  from: NOBODY,
})

export const pattern = (text: string): Word => ({ ...literal(text), glob: true })

export const unknown = (text: string, from = NOBODY): Word => ({ ...literal(text), known: false, head: '', from })

/** The word stands for exactly its text. */
export const isCertain = (word: Word): boolean => word.known && !word.glob && !word.assumed

export const textsOf = (words: readonly Word[]): string[] => words.map((word) => word.text)

export function joinWords(words: readonly Word[], separator = ''): Word {
  if (words.length === 1) return words[0] as Word
  const joined = literal('')
  words.forEach((word, index) => {
    const gap = index ? separator : ''
    if (joined.known) joined.head += gap + word.head
    joined.text += gap + word.text
    joined.known &&= word.known
    joined.glob ||= word.glob
    joined.assumed ||= word.assumed
    if (word.from.length) joined.from = [...joined.from, ...word.from.slice(-MOST_SOURCES)].slice(-MOST_SOURCES)
  })
  return joined
}

export const sliceWord = (word: Word, start: number, end?: number): Word => ({
  ...word,
  text: word.text.slice(start, end),
  head: word.head.slice(start, end),
  known: word.known || (end !== undefined && end <= word.head.length),
})

/** Splits the resolved part of a word; the unknown rest stays in the last piece. Empty pieces are kept. */
export function splitWord(word: Word, separator: RegExp | string): Word[] {
  const pieces = word.head.split(separator).map((text) => ({ ...word, text, head: text, known: true }))
  const last = pieces.at(-1)
  if (last && !word.known) Object.assign(last, { text: last.text + word.text.slice(word.head.length), known: false })
  return pieces
}

export const fieldsOf = (word: Word, separator: RegExp | string = /\s+/): Word[] =>
  splitWord(word, separator).filter((field) => field.text !== '')

/** `NAME=value` as its two halves. */
export function splitAssignment(word: Word): [name: string, value: Word] | undefined {
  const name = /^([A-Za-z_]\w*)=/.exec(word.text)?.[1]
  return name === undefined ? undefined : [name, sliceWord(word, name.length + 1)]
}

/** The absolute path that a word names; undefined when the word, or the folder that it depends on, is unknown. */
export function pathOf(word: Word | undefined, cwd: string | undefined): string | undefined {
  if (!word?.known || word.text.includes('\0')) return undefined
  if (word.text.startsWith('/')) return resolve(word.text)
  return cwd === undefined ? undefined : resolve(cwd, word.text)
}

/** The commands that a word came from, and those upstream of them in their pipes, nearest first. */
export function sourcesOf(word: Word): Invocation[] {
  const sources = new Set(word.from.slice(-MOST_SOURCES))
  for (const { stdin, args } of sources) {
    const piped = stdin?.kind === 'pipe' ? stdin.from : stdin?.kind === 'text' ? stdin.text.from : NOBODY
    for (const source of [...piped.slice(-MOST_SOURCES), ...args.slice(0, 8).flatMap((arg) => arg.from)]) {
      if (sources.size < MOST_SOURCES) sources.add(source)
    }
  }
  return [...sources]
}
