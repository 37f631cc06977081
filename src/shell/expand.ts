import { basename } from 'node:path'
import { alternativesOf } from './braces.ts'
import { DEEPEST, type Frame, type Reading } from './frame.ts'
import { envValue, PARAMS } from './scope.ts'
import {
  type ParameterExpansionPart,
  type ParsedScript,
  parseWord,
  type SyntaxNode,
  scriptsUnder,
  type WordNode,
  type WordPart,
} from './syntax.ts'
import type { Invocation, Word } from './types.ts'
import { matchesWildcard } from './wildcard.ts'
import { isCertain, joinWords, literal, pattern, sliceWord, splitWord, unknown } from './word.ts'

const LONGEST_TRIMMED = 512

/** The arguments that one written word becomes. Reads any substitution in it as a side effect. */
export function expandWord(node: WordNode, frame: Frame, reading: Reading): Word[] {
  const braces = node.parts?.find((part) => part.type === 'BraceExpansion')
  const alternatives = braces && frame.depth < DEEPEST ? alternativesOf(braces.text) : undefined
  if (!braces || !alternatives || !reading.afford(alternatives.length * (node.text.length + 200))) {
    return expand(node, true, frame, reading)
  }
  const [before, after] = [node.text.slice(0, braces.pos - node.pos), node.text.slice(braces.end - node.pos)]
  return alternatives.flatMap((alternative) => {
    const word = parseWord(before + alternative + after)
    return word ? expandWord(word, { ...frame, depth: frame.depth + 1 }, reading) : []
  })
}

/** A word in a place where the shell does not split it, such as the value of an assignment. */
export const expandValue = (node: WordNode, frame: Frame, reading: Reading): Word =>
  joinWords(expand(node, false, frame, reading), ' ')

export const expandQuoted = (parts: readonly WordPart[], frame: Frame, reading: Reading): Word =>
  joinWords(parts.map((part) => joinWords(valuesOf(part, frame, reading), ' ')))

/** Reads the substitutions in a construct whose own value is not worked out. */
export function walkSubstitutions(node: SyntaxNode, frame: Frame, reading: Reading): void {
  for (const script of scriptsUnder(node)) substitute(script, '', frame, reading)
}

export function variable(name: string, frame: Frame, reading: Reading): Word[] | undefined {
  const { scope } = frame
  if (/^[1-9]\d*$/.test(name)) {
    const params = scope.get(PARAMS) ?? []
    const last = params.at(-1)
    return [params[Number(name) - 1] ?? (!last || last.known ? literal('') : unknown(`$${name}`, last.from))]
  }
  if (name === 'PWD') return scope.cwd === undefined ? undefined : [literal(scope.cwd)]
  const own = scope.get(name === '*' ? PARAMS : name === 'BASH_SOURCE' ? '0' : name)
  if (own) return own
  if (frame.elsewhere && !scope.env.changes.has(name)) return undefined
  const inherited = envValue(scope.env, name, reading.context)
  return inherited && [inherited]
}

function expand(node: WordNode, split: boolean, frame: Frame, reading: Reading): Word[] {
  const parts = node.parts ?? []
  const fields: Word[][] = [[]]
  const append = (pieces: Word[]) =>
    pieces.forEach((piece, index) => {
      if (index) fields.push([])
      fields.at(-1)?.push(piece)
    })
  const quoted = new Set<Word[] | undefined>()
  if (!parts.length) append([literal(node.value)])
  for (const part of parts) {
    if (part.type === 'DoubleQuoted' || part.type === 'LocaleString') {
      if (!/^"\$(@|\{@\}|\{\w+\[@\]\})"$/.test(part.text)) quoted.add(fields.at(-1))
      for (const child of part.parts) append(valuesOf(child, frame, reading))
    } else if (split && /^(Simple|Parameter|Command)Expansion$/.test(part.type)) {
      append(valuesOf(part, frame, reading).flatMap(splitUnquoted))
    } else {
      quoted.add(fields.at(-1))
      append(valuesOf(part, frame, reading))
    }
  }
  const words = fields.flatMap((pieces) => {
    const word = joinWords(pieces)
    return word.text || quoted.has(pieces) ? [word] : []
  })
  if (words[0] && node.text.startsWith('~')) words[0] = expandTilde(words[0], frame, reading)
  return words
}

const splitUnquoted = (value: Word): Word[] =>
  splitWord(value, /\s+/).map((field) => (/[*?]/.test(field.head) ? { ...field, glob: true } : field))

function expandTilde(word: Word, frame: Frame, reading: Reading): Word {
  const user = /^~([\w.+-]*)(?=\/|$)/.exec(word.text)?.[1]
  if (user === undefined) return word
  const isOwn = user === '' || user === basename(reading.context.home)
  const name = isOwn ? 'HOME' : user === '+' ? 'PWD' : user === '-' ? 'OLDPWD' : undefined
  const folder = (name && variable(name, frame, reading)?.[0]) ?? unknown(`~${user}`)
  return joinWords([folder, sliceWord(word, user.length + 1)])
}

/** One value, or several for `$@` and arrays. */
function valuesOf(part: WordPart, frame: Frame, reading: Reading): Word[] {
  switch (part.type) {
    case 'Literal':
    case 'SingleQuoted':
    case 'AnsiCQuoted':
      return [literal(part.value)]
    case 'Glob':
      return [pattern(part.value)]
    case 'SimpleExpansion':
      return lookUp(part.text.slice(1), /[@*]/.test(part.text), frame, reading) ?? [unknown(part.text)]
    case 'ParameterExpansion':
      return expandParameter(part, frame, reading)
    case 'CommandExpansion':
    case 'ProcessSubstitution': {
      const printers = part.script ? substitute(part.script, part.text, frame, reading) : []
      if (part.type === 'ProcessSubstitution') return [unknown(part.text, printers)]
      const output = reading.outputOf(printers)
      return [
        output.head || output.known
          ? sliceWord(output, 0, output.text.trimEnd().length)
          : unknown(part.text, output.from),
      ]
    }
    default:
      walkSubstitutions(part, frame, reading)
      return [part.type === 'ExtendedGlob' ? pattern(part.operator === '!' ? '*' : '?*') : unknown(part.text)]
  }
}

function substitute(script: ParsedScript, source: string, frame: Frame, reading: Reading): Invocation[] {
  const sink: Invocation[] = []
  reading.walkText(
    source,
    { ...frame, scope: frame.scope.layer(), sink, redirects: [], depth: frame.depth + 1 },
    script,
  )
  return sink
}

function lookUp(name: string, all: boolean, frame: Frame, reading: Reading): Word[] | undefined {
  if (!reading.afford(0)) return undefined
  const found = variable(name, frame, reading)
  const values = all ? found : found?.slice(0, 1)
  return values && reading.afford(values.reduce((sum, word) => sum + word.text.length + 8, 0)) ? values : undefined
}

function expandParameter(part: ParameterExpansionPart, frame: Frame, reading: Reading): Word[] {
  const { parameter, operation, prefix } = part
  const index = part.index?.text ?? (/[@*]/.test(parameter) ? '@' : '0')
  const list = prefix || !/^([@*]|\d+)$/.test(index) ? undefined : lookUp(parameter, true, frame, reading)
  const values = /\d/.test(index) ? list?.slice(Number(index), Number(index) + 1) : list
  const value = values?.[0]
  if (values && !operation) return values
  if (operation?.type === 'Default' && !prefix) {
    const operand = expandValue(operation.operand, frame, reading)
    if (operation.operator.endsWith('?')) return values ?? [unknown(`$${parameter}`)]
    if (operation.operator.endsWith('+')) return value?.known ? [value.text ? operand : value] : [unknown(part.text)]
    if (values && value?.text) return values
    const fallback = values ? operand : { ...operand, assumed: true }
    if (operation.operator.endsWith('=')) frame.scope.set(parameter, [fallback])
    return [fallback]
  }
  if (operation?.type === 'Remove' && value?.known && value.text.length < LONGEST_TRIMMED) {
    const affix = expandValue(operation.operand, frame, reading)
    const decidable = affix.known && !affix.text.includes('[') && (isCertain(value) || !affix.glob)
    if (decidable && reading.afford(value.text.length ** 2)) return [trim(value, operation.operator, affix.text)]
  } else {
    walkSubstitutions(part, frame, reading)
  }
  return [unknown(part.text, value?.from)]
}

function trim(value: Word, operator: string, affix: string): Word {
  const { text } = value
  const lengths = Array.from({ length: text.length + 1 }, (_, length) => length)
  if (operator.length === 2) lengths.reverse()
  const fromStart = operator.startsWith('#')
  const cut =
    lengths.find((n) => matchesWildcard(affix, fromStart ? text.slice(0, n) : text.slice(text.length - n))) ?? 0
  return fromStart ? sliceWord(value, cut) : sliceWord(value, 0, text.length - cut)
}
