import type { Cues } from './cues.ts'
import { EAST_ASIAN } from './east-asian.ts'
import { ENGLISH } from './english.ts'
import { EUROPEAN } from './european.ts'
import { OTHERS } from './others.ts'

export type Cue = keyof Cues

const CLAUSE_START = '(?:^|[,;:—–(] ?| - |\\b(?:so|and|but|then|just|now|or) )'
const LETTER = 'a-zà-öø-ɏа-яёіїєґ'

/** Scripts written with spaces match whole words only; a row gives a stem as `stem~`. */
const GROUPS: { languages: Cues[]; wholeWords: boolean }[] = [
  { languages: [ENGLISH, ...EUROPEAN], wholeWords: true },
  { languages: [...EAST_ASIAN, ...OTHERS], wholeWords: false },
]

const compiled = new Map<Cue, RegExp[]>()

function patternsOf(cue: Cue): RegExp[] {
  const known = compiled.get(cue)
  if (known) return known
  const edge = `(?:(?<![${LETTER}])|(?![${LETTER}]))`
  const patterns = GROUPS.flatMap(({ languages, wholeWords }) =>
    languages.flatMap((language) => {
      const rows = language[cue]?.join('|')
      if (!rows) return []
      const source = rows.replaceAll('…', '.{0,60}?').replaceAll('¶', CLAUSE_START).replaceAll('~', `[${LETTER}]{0,8}`)
      return new RegExp(wholeWords ? `${edge}(?:${source})${edge}` : source, 'g')
    }),
  )
  compiled.set(cue, patterns)
  return patterns
}

export function has(cue: Cue, words: string): boolean {
  return patternsOf(cue).some((pattern) => words.search(pattern) >= 0)
}

export function matchesOf(cue: Cue, words: string): RegExpExecArray[] {
  return patternsOf(cue).flatMap((pattern) => (words.search(pattern) < 0 ? [] : [...words.matchAll(pattern)]))
}
