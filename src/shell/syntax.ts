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
