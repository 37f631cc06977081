import { RostrumError } from '../base/errors.ts'
import { record } from './command.ts'
import { readText } from './disk.ts'
import { DEEPEST, type Frame, type Reading } from './frame.ts'
import { printedBy } from './output.ts'
import { PARAMS, Scope } from './scope.ts'
import { isTractable, type ParsedScript, parseScript, type SyntaxNode } from './syntax.ts'
import type { Invocation, ShellContext, Word } from './types.ts'
import { walk } from './walk.ts'
import { joinWords, literal, unknown } from './word.ts'

/** The longest command line that is read, in UTF-16 code units. */
export const LONGEST_COMMAND = 1024 * 1024

/** Roughly the characters that loops, functions, variables and files may add to a line. */
const EXPANSION_BUDGET = 2 * LONGEST_COMMAND
const FILE_COST = 2000

/** Everything that a command line would run, in order. Reads files, and executes nothing. */
export function invocationsOf(command: string, context: ShellContext): Invocation[] {
  if (command.length > LONGEST_COMMAND) {
    throw new RostrumError(
      'too_large',
      `The command has ${command.length} characters, and at most ${LONGEST_COMMAND} can be checked.`,
      'Write the data to a file first, then run a shorter command.',
    )
  }
  return new LineReading(context).read(command)
}

class LineReading implements Reading {
  readonly invocations: Invocation[] = []
  readonly aliases = new Map<string, string>()
  private readonly written = new Map<string, (readonly Invocation[])[]>()
  private readonly postponed: (() => void)[] = []
  private budget = EXPANSION_BUDGET
  private outputDepth = 0

  constructor(readonly context: ShellContext) {}

  read(command: string): Invocation[] {
    const scope = new Scope(this.context.cwd, { changes: new Map(), cleared: false })
    scope.set(PARAMS, [unknown('$@')])
    this.walkText(command, {
      scope,
      stdin: undefined,
      sink: undefined,
      redirects: [],
      inLoop: false,
      varies: false,
      elsewhere: undefined,
      parent: undefined,
      depth: 0,
    })
    for (const read of this.postponed) read()
    return this.invocations
  }

  afford(cost: number): boolean {
    this.budget -= Math.max(cost, 0)
    return this.budget > 0
  }

  later(read: () => void): void {
    this.postponed.push(read)
  }

  walk(node: SyntaxNode, frame: Frame): void {
    walk(node, frame, this)
  }

  walkText(source: string, frame: Frame, parsed?: ParsedScript): void {
    let understood = false
    try {
      const within = frame.depth === 0 || (frame.depth <= DEEPEST && this.afford(source.length * frame.depth))
      const script = within && (parsed || isTractable(source)) ? (parsed ?? parseScript(source)) : undefined
      if (script) walk(script, frame, this)
      understood = script !== undefined && !script.errors?.length
    } catch (error) {
      // The parser bounds each kind of nesting, but their product can still exhaust the stack.
      if (!(error instanceof RangeError)) throw error
    }
    if (understood) return
    for (const words of visibleWords(source)) record(words, frame.scope.env, frame, this).unparsed = true
  }

  noteWrite(path: string, writers: readonly Invocation[], append: boolean): void {
    if (!append || !this.written.get(path)?.push(writers)) this.written.set(path, [writers])
  }

  readonly readFile = (path: string | undefined): string | undefined => this.contentOf(path, true)?.text

  readStdin({ stdin }: Pick<Invocation, 'stdin'>, asCode = false): Word | undefined {
    if (stdin?.kind === 'pipe') return this.outputOf(stdin.from, asCode)
    if (stdin?.kind === 'file') return this.contentOf(stdin.path, asCode)
    return stdin && this.afford(stdin.text.text.length) ? stdin.text : undefined
  }

  outputOf(invocations: readonly Invocation[], asCode = false): Word {
    if (this.outputDepth >= DEEPEST || !this.afford(invocations.length * 50)) return unknown('$INPUT', invocations)
    this.outputDepth++
    const pieces = invocations.map((invocation) => {
      const printed = printedBy(invocation, {
        context: this.context,
        stdin: () => this.readStdin(invocation, asCode),
        file: (path) => this.contentOf(path, asCode),
      })
      return printed && this.afford(printed.text.length) ? printed : unknown('$INPUT')
    })
    this.outputDepth--
    const output = joinWords(pieces)
    return { ...output, from: [...output.from, ...invocations] }
  }

  private contentOf(path: string | undefined, fromDisk: boolean): Word | undefined {
    if (path === undefined || !this.afford(FILE_COST)) return undefined
    const writers = this.written.get(path)
    if (writers) return this.outputOf(writers.flat(), fromDisk)
    const text = fromDisk ? readText(path) : undefined
    return text !== undefined && this.afford(text.length) ? literal(text) : undefined
  }
}

/** Text cut into would-be commands at every operator, with its quotes dropped. */
function visibleWords(source: string): Word[][] {
  return source
    .split(/[\n;&|()`]+/)
    .map((chunk) => chunk.replace(/["'\\]/g, '').match(/\S+/g) ?? [])
    .filter((texts) => texts.length && !texts[0]?.startsWith('#'))
    .map((texts) => texts.map((text) => (/^~|\$/.test(text) ? unknown(text) : literal(text))))
}
