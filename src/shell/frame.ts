import type { Scope } from './scope.ts'
import type { ParsedScript, SyntaxNode } from './syntax.ts'
import type { Elsewhere, Invocation, Redirect, Stdin, Surroundings, Word } from './types.ts'

/** Where in the line a command stands: all that it inherits from the constructs around it. */
export interface Frame {
  scope: Scope
  stdin: Stdin | undefined
  /** Collects the invocations whose output goes to the pipe, file or substitution around them. */
  sink: Invocation[] | undefined
  redirects: Redirect[]
  inLoop: boolean
  /** The body is read once but runs again with other values, so no branch in it can be ruled out. */
  varies: boolean
  elsewhere: Elsewhere | undefined
  parent: Invocation | undefined
  /** How many functions, wrappers and nested shells enclose it. */
  depth: number
}

/** The reading of one command line, as its parts see each other. */
export interface Reading extends Surroundings {
  invocations: Invocation[]
  walk(node: SyntaxNode, frame: Frame): void
  /** Reads shell text; the tree is given when the parser has made it already. */
  walkText(source: string, frame: Frame, script?: ParsedScript): void
  /** Puts off a reading until the end of the line. */
  later(read: () => void): void
  /** What these invocations print. */
  outputOf(invocations: readonly Invocation[]): Word
  /** Notes what the line puts in a file, for a later part that runs it. */
  noteWrite(path: string, writers: readonly Invocation[], append: boolean): void
}

export const DEEPEST = 24
