// The only module that names the parser, whose interface changes with each major version.
import { forEachChild, type ParsedScript, parse, type SyntaxNode, type Word } from 'unbash'

export type {
  AndOr,
  Assignment,
  Case,
  Command,
  CompoundList,
  For,
  If,
  ParameterExpansionPart,
  ParsedScript,
  Pipeline,
  Redirection,
  SyntaxNode,
  While,
  Word as WordNode,
  WordPart,
} from 'unbash'

const MOST_OPEN = 128

/** The parser slows down without bound on hundreds of nested parentheses, or of heredocs opened on one line. */
export function isTractable(source: string): boolean {
  let [parentheses, heredocs] = [0, 0]
  for (const [mark] of source.length < 2 * MOST_OPEN ? [] : source.matchAll(/[()\n]|<</g)) {
    if (mark === '\n') heredocs = 0
    else if (mark === '<<') heredocs++
    else parentheses = Math.max(parentheses + (mark === ')' ? -1 : 1), 0)
    if (parentheses > MOST_OPEN || heredocs > MOST_OPEN) return false
  }
  return true
}

/** Never throws: on bad input the tree is partial and `errors` is set. */
export const parseScript = (source: string): ParsedScript => parse(source)

/** `source` as one word, when it is exactly one. */
export function parseWord(source: string): Word | undefined {
  const command = parse(`: ${source}`).commands[0]?.command
  const word = command?.type === 'Command' && command.args.length === 1 ? command.args[0] : undefined
  return word?.type === 'Word' ? word : undefined
}

/** The command substitutions under a node, outermost only. Iterative, as arithmetic can nest as deep as it is long. */
export function scriptsUnder(root: SyntaxNode): ParsedScript[] {
  const scripts: ParsedScript[] = []
  const nodes = [root]
  for (const node of nodes) {
    if (node.type === 'Script') scripts.push(node)
    else forEachChild(node, (child) => void nodes.push(child))
  }
  return scripts
}
