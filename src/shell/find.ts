import { parseOptions } from './options.ts'
import type { Word } from './types.ts'
import { joinWords, literal, pattern } from './word.ts'

/** The pattern for some of a folder's entries, picked by a test that is not followed. `*` stands for them all. */
export const SOME_ENTRIES = '?*'

const MOST_PATTERNS = 16
const NARROWING = /^-(i?path|i?regex|i?wholename|[acm](time|min)|newer\w*|size|empty|user|perm|xtype|lname|inum)$/

export interface FindCall {
  /** Patterns that cover what it finds. */
  found: Word[]
  deletes: boolean
  /** The commands of `-exec` and its like, with `{}` still in them. */
  commands: Word[][]
}

/** fd, whose pattern is a regular expression and so only says that some entries are picked. */
export function parseFd(args: readonly Word[]): FindCall {
  const at = args.findIndex(({ text }) => /^(-x|-X|--exec|--exec-batch)$/.test(text))
  const roots = parseOptions(
    at < 0 ? args : args.slice(0, at),
    '-t -e -d -E --type --extension --max-depth --exclude',
  ).operands.slice(1)
  const command = args.slice(at + 1)
  const placed = command.some(({ text }) => text.includes('{}')) ? command : [...command, literal('{}')]
  return { found: someUnder(roots), deletes: false, commands: at < 0 ? [] : [placed] }
}

/** Patterns for some of the files under these folders, or under the current one. */
export const someUnder = (roots: Word[]): Word[] =>
  (roots.length ? roots : [literal('.')]).map((root) => joinWords([root, pattern(`/**/${SOME_ENTRIES}`)]))

export function parseFind(args: readonly Word[]): FindCall {
  const roots: Word[] = []
  let names: Word[] = []
  const commands: Word[][] = []
  let [narrowed, deletes, inExpression, shallow] = [false, false, false, false]
  for (let index = 0; index < args.length; index++) {
    const word = args[index] as Word
    const { text } = word
    if (!inExpression && /^-[HLPEx]$/.test(text)) continue
    inExpression ||= /^[-(!]/.test(text)
    if (!inExpression) {
      roots.push(word)
    } else if (/^-(exec|ok)(dir)?$/.test(text)) {
      const command: Word[] = []
      while (++index < args.length && !/^[;+]$/.test(args[index]?.text ?? '')) command.push(args[index] as Word)
      commands.push(command)
    } else if (/^-i?name$/.test(text)) {
      const negated = /^(!|-not)$/.test(args[index - 1]?.text ?? '')
      const name = args[++index]
      if (name && !negated) names.push({ ...name, glob: true })
    } else if (text === '-prune' && /^-(o|or)$/.test(args[index + 1]?.text ?? '')) {
      names = []
      narrowed = false
    } else {
      narrowed ||= NARROWING.test(text) && !/^(!|-not)$/.test(args[index - 1]?.text ?? '')
      narrowed ||= text === '-type' && args[index + 1]?.text === 'l'
      shallow ||= text === '-maxdepth' && args[index + 1]?.text === '1'
      deletes ||= text === '-delete'
    }
  }
  const leaves = names.length && names.length <= MOST_PATTERNS ? names : [pattern(narrowed ? SOME_ENTRIES : '*')]
  const between = pattern(shallow ? '/' : '/**/')
  const found = (roots.length ? roots : [literal('.')]).flatMap((root) =>
    leaves.map((leaf) => joinWords([root, between, leaf])),
  )
  return { found, deletes, commands }
}
