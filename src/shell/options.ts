import type { Word } from './types.ts'
import { sliceWord } from './word.ts'

/** A program's arguments, sorted into options and operands. Names are given with their dashes. */
export class Options {
  readonly given: [name: string, value: Word | undefined][] = []
  operands: Word[] = []
  /** How many operands came before `--`; undefined without one. */
  dashesAt: number | undefined

  has(...names: string[]): boolean {
    return this.given.some(([name]) => names.includes(name))
  }

  values(...names: string[]): Word[] {
    return this.given.flatMap(([name, value]) => (value && names.includes(name) ? [value] : []))
  }

  value(...names: string[]): Word | undefined {
    return this.values(...names).at(-1)
  }
}

const nameSets = new Map<string, Set<string>>()

function namesOf(list: string): Set<string> {
  const names = nameSets.get(list) ?? new Set(list.split(/\s+/))
  nameSets.set(list, names)
  return names
}

function parse(args: readonly Word[], valued: string, stopAfter: number): Options {
  const takesValue = namesOf(valued)
  const options = new Options()
  let index = 0
  while (index < args.length) {
    const word = args[index++] as Word
    const { text } = word
    if (text === '--') {
      options.dashesAt = options.operands.length
      break
    }
    if (!text.startsWith('-') || text === '-') {
      if (options.operands.push(word) > stopAfter) break
    } else if (takesValue.has(text)) {
      options.given.push([text, args[index++]])
    } else if (text.startsWith('--')) {
      const equals = text.indexOf('=')
      options.given.push(equals < 0 ? [text, undefined] : [text.slice(0, equals), sliceWord(word, equals + 1)])
    } else {
      for (let at = 1; at < text.length; at++) {
        const name = `-${text[at]}`
        if (takesValue.has(name)) {
          const start = text[at + 1] === '=' ? at + 2 : at + 1
          options.given.push([name, start < text.length ? sliceWord(word, start) : args[index++]])
          break
        }
        options.given.push([name, undefined])
      }
    }
  }
  options.operands = options.operands.concat(args.slice(index))
  return options
}

/** Reads options wherever they stand. `valued` lists, with spaces between, those that take a value. */
export const parseOptions = (args: readonly Word[], valued = ''): Options => parse(args, valued, Infinity)

/** Reads options up to a subcommand or a wrapped command, which comes after `own` operands of the program's own. */
export const parseLeadingOptions = (args: readonly Word[], valued = '', own = 0): Options => parse(args, valued, own)
