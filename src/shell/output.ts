import { basename, dirname } from 'node:path'
import { checkoutAt } from './disk.ts'
import { parseFd, parseFind, SOME_ENTRIES, someUnder } from './find.ts'
import { gitCallOf } from './git-call.ts'
import { parseOptions } from './options.ts'
import { envValue } from './scope.ts'
import type { Invocation, ShellContext, Word } from './types.ts'
import { fieldsOf, joinWords, literal, pathOf, pattern } from './word.ts'

interface Inputs {
  context: ShellContext
  stdin(): Word | undefined
  file(path: string | undefined): Word | undefined
}

type Printer = (invocation: Invocation, inputs: Inputs) => Word | undefined

const lines = (words: Word[]): Word => joinWords([...words, literal('')], '\n')

const line = (text: string | undefined): Word | undefined => (text === undefined ? undefined : lines([literal(text)]))

const withEscapes = (text: string): string => text.replace(/\\[n0]/g, '\n').replaceAll('\\t', '\t')

const mapText = (word: Word | undefined, change: (text: string) => string): Word | undefined =>
  word?.known ? { ...word, text: change(word.text), head: change(word.text) } : undefined

const echo: Printer = ({ args }) => {
  const flags = /^-[neE]+$/.exec(args[0]?.text ?? '')?.[0]
  const text = lines([joinWords(args.slice(flags ? 1 : 0), ' ')])
  return flags?.includes('e') ? (mapText(text, withEscapes) ?? text) : text
}

const printf: Printer = ({ args: [format, ...values] }) => {
  if (!format?.known || format.text.length * values.length > 2 ** 20) return undefined
  const pieces = withEscapes(format.text).split(/%[sbdq]/)
  const printed: Word[] = []
  let next = 0
  do {
    pieces.forEach((piece, index) => {
      if (index) printed.push(values[next++] ?? literal(''))
      printed.push(literal(piece))
    })
  } while (next > 0 && next < values.length)
  return joinWords(printed)
}

const cat: Printer = ({ args, cwd }, inputs) => {
  const { operands } = parseOptions(args)
  if (!operands.length) return inputs.stdin()
  const texts = operands.map((file) => (file.text === '-' ? inputs.stdin() : inputs.file(pathOf(file, cwd))))
  return texts.every((text) => text !== undefined) ? joinWords(texts) : undefined
}

const mktemp: Printer = ({ args, env, cwd }, { context }) => {
  const options = parseOptions(args, '-p --suffix')
  const [template] = options.operands
  const inTemp = !template || options.has('-t', '--tmpdir')
  const folder = options.value('-p', '--tmpdir') ?? (inTemp ? envValue(env, 'TMPDIR', context) : undefined)
  const name = template ?? literal('tmp.XXXXXXXXXX')
  const path = folder ? joinWords([folder, name], '/') : name
  return { ...(line(pathOf(path, cwd)) ?? path), assumed: true }
}

/** A filter drops lines, so file patterns come through it as patterns for some of their matches. */
const filter: Printer = (_, inputs) => {
  const input = inputs.stdin()
  return input?.glob ? mapText(input, (text) => text.replace(/(^|\/)\*$/gm, `$1${SOME_ENTRIES}`)) : undefined
}

const grep: Printer = (invocation, inputs) => {
  const options = parseOptions(invocation.args, '-e -g -t --include --exclude --exclude-dir --glob')
  if (!options.has('-l', '-L', '--files-with-matches')) return filter(invocation, inputs)
  const roots = options.operands.slice(options.has('-e') ? 0 : 1)
  // These are single files, so the pattern does not claim whole trees.
  return mapText(lines(someUnder(roots)), (text) => text.replaceAll('/**/', '/'))
}

const ls: Printer = ({ args }) => {
  const options = parseOptions(args)
  if (options.has('-l')) return undefined
  if (!options.operands.length) return lines([pattern('*')])
  return options.has('-d') || options.operands.every((operand) => operand.glob) ? lines(options.operands) : undefined
}

const git: Printer = (invocation) => {
  const call = gitCallOf(invocation)
  const listsFiles = call?.subcommand === 'ls-files' || call?.args.some(({ text }) => text === '--name-only')
  if (listsFiles) return lines([pattern(SOME_ENTRIES)])
  const asksForRoot = call?.subcommand === 'rev-parse' && call.args[0]?.text === '--show-toplevel'
  if (!asksForRoot || call.dir === undefined) return undefined
  return line(checkoutAt(call.dir)?.root ?? call.dir)
}

const onOperand =
  (change: (operand: Word, cwd: string | undefined) => string | undefined): Printer =>
  ({ args, cwd }) => {
    const { operands } = parseOptions(args)
    const [operand] = operands
    const text = operand?.known && operands.length === 1 ? change(operand, cwd) : undefined
    return operand && text !== undefined ? mapText(operand, () => `${text}\n`) : undefined
  }

const base64: Printer = ({ args }, inputs) =>
  parseOptions(args).has('-d', '-D', '--decode')
    ? mapText(inputs.stdin(), (text) => Buffer.from(text, 'base64').toString())
    : undefined

const PRINTERS = new Map<string, Printer>(
  Object.entries({
    echo,
    printf,
    cat,
    mktemp,
    ls,
    git,
    base64,
    grep,
    rg: grep,
    fd: ({ args }) => lines(parseFd(args).found),
    head: filter,
    tail: filter,
    sort: filter,
    uniq: filter,
    tee: (_, inputs) => inputs.stdin(),
    pwd: ({ cwd }) => line(cwd),
    find: ({ args }) => lines(parseFind(args).found.flatMap((path) => fieldsOf(path, '\n'))),
    dirname: onOperand(({ text }) => dirname(text)),
    basename: onOperand(({ text }) => basename(text)),
    realpath: onOperand(pathOf),
    readlink: onOperand(pathOf),
    which: onOperand(({ text }) => text),
    command: onOperand(({ text }) => text),
  } satisfies Record<string, Printer>),
)

/** What a program prints, for the few whose output follows from their arguments. */
export const printedBy: Printer = (invocation, inputs) => PRINTERS.get(invocation.program)?.(invocation, inputs)
