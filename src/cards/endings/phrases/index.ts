import type { Cues, Language } from './cues.ts'
import { EAST_ASIAN } from './east-asian.ts'
import { ENGLISH } from './english.ts'
import { EUROPEAN } from './european.ts'
import { OTHERS } from './others.ts'

export type Cue = keyof Cues

interface Match {
  index: number
  text: string
}

/** The phrases of the languages that one message is written in. */
export interface Phrases {
  has(cue: Cue, words: string): boolean
  matchesOf(cue: Cue, words: string): Match[]
}

const CLAUSE_START = '(?:^|[,;:—–(] ?| - |\\b(?:so|and|but|then|just|now|or) )'
const LETTER = 'a-zà-öø-ɏа-яёіїєґ'
const WORD_EDGE = `(?:(?<![${LETTER}])|(?![${LETTER}]))`
/** Stands for a dash in one-byte text. */
const DASH = '¬'
/**
 * V8 compiles a pattern to bytecode and then, on its second use, to machine code. For these tables the
 * bytecode takes five times as long as the machine code. A first subject of this length skips it.
 */
const LONG_SUBJECT = ' '.repeat(1000)

/** A language's patterns, each compiled when first needed. */
function compilerOf(cues: Cues, finish: (source: string) => string): (cue: Cue) => RegExp | undefined {
  const compiled = new Map<Cue, RegExp>()
  return (cue) => {
    const known = compiled.get(cue)
    const rows = cues[cue]
    if (known || !rows) return known
    const source = rows.join('|').replaceAll('…', '.{0,60}?').replaceAll('¶', CLAUSE_START)
    const pattern = new RegExp(compact(finish(source)), 'g')
    LONG_SUBJECT.search(pattern)
    compiled.set(cue, pattern)
    return pattern
  }
}

/**
 * V8 unrolls and duplicates code unless a pattern's source is over 20 KB, which gives the largest table 2 MB of
 * machine code. A branch that never matches takes such a table over that size, and its code to a fifth.
 */
function compact(source: string): string {
  return source.length < 8000 ? source : `${source}|(?!)[${'a'.repeat(20 * 1024)}]`
}

const english = compilerOf(ENGLISH, (source) =>
  `(?:(?<![a-zß-ÿ])|(?![a-zß-ÿ]))(?:${source})(?:(?<![a-zß-ÿ])|(?![a-zß-ÿ]))`
    .replaceAll('~', '[a-z]{0,8}')
    .replace(/—–?/g, DASH),
)

function foreign({ letters, words = '', ...cues }: Language, wholeWords: boolean) {
  const finish = (source: string) =>
    wholeWords ? `${WORD_EDGE}(?:${source.replaceAll('~', `[${LETTER}]{0,8}`)})${WORD_EDGE}` : source
  return { letters, words: words.split(' '), patternOf: compilerOf(cues, finish) }
}

const FOREIGN = [
  ...EUROPEAN.map((language) => foreign(language, true)),
  ...[...EAST_ASIAN, ...OTHERS].map((language) => foreign(language, false)),
]

/** English always, because agents mix it into any language; another language only where `prose` has its marks. */
export function phrasesFor(prose: string): Phrases {
  const lower = prose.toLowerCase()
  const vocabulary = new Set(lower.match(/[a-zß-ɏ]+/g))
  const hasLetters = /[\u00a1-\u1fff\u3000-\ud7ff]/.test(lower)
  const others = FOREIGN.filter(
    ({ letters, words }) => words.some((word) => vocabulary.has(word)) || (hasLetters && letters.test(lower)),
  )
  const narrowed = new Map<string, string>()
  const searches = (cue: Cue, words: string): [RegExp | undefined, string][] => {
    const narrow = narrowed.get(words) ?? oneByte(words)
    narrowed.set(words, narrow)
    return [
      [english(cue), narrow],
      ...others.map(({ patternOf }): [RegExp | undefined, string] => [patternOf(cue), words]),
    ]
  }
  return {
    has: (cue, words) => searches(cue, words).some(([pattern, text]) => pattern && text.search(pattern) >= 0),
    matchesOf: (cue, words) =>
      searches(cue, words).flatMap(([pattern, text]) => (pattern ? allMatches(pattern, text, words) : [])),
  }
}

/** V8 compiles a pattern once more for two-byte strings, so English is matched on a one-byte copy of equal length. */
function oneByte(words: string): string {
  const latin = words.replace(/[\u0100-\uffff]/g, (unit) => (unit === '—' || unit === '–' ? DASH : '¤'))
  return Buffer.from(latin, 'latin1').toString('latin1')
}

/** `matchAll` would copy the pattern, and V8 compiles the copy afresh once its cache has aged. */
function allMatches(pattern: RegExp, text: string, words: string): Match[] {
  const matches: Match[] = []
  pattern.lastIndex = 0
  for (let match = pattern.exec(text); match; match = pattern.exec(text)) {
    matches.push({ index: match.index, text: words.slice(match.index, pattern.lastIndex) })
    if (match[0] === '') pattern.lastIndex += 1
  }
  return matches
}
