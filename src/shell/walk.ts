import { walkCommand } from './command.ts'
import { expandValue, expandWord, walkSubstitutions } from './expand.ts'
import type { Frame, Reading } from './frame.ts'
import { redirected } from './redirects.ts'
import { PARAMS } from './scope.ts'
import type { AndOr, Case, CompoundList, For, If, Pipeline, SyntaxNode, While, WordNode } from './syntax.ts'
import type { Invocation, Word } from './types.ts'
import { matchesWildcard } from './wildcard.ts'
import { fieldsOf, isCertain, joinWords, unknown } from './word.ts'

const MOST_ROUNDS = 64

const inLayer = (frame: Frame): Frame => ({ ...frame, scope: frame.scope.layer() })

/** Lists what a piece of syntax could run, in order. A branch is skipped only when it certainly is not taken. */
export function walk(node: SyntaxNode, frame: Frame, reading: Reading): void {
  switch (node.type) {
    case 'Script':
    case 'CompoundList':
      for (const statement of node.commands) {
        if (frame.scope.exited) break
        walk(statement.command, statement.background ? inLayer(frame) : frame, reading)
      }
      break
    case 'Command':
      walkCommand(node, frame, reading)
      break
    case 'Redirected':
      walk(node.command, redirected(node.redirects, frame, reading), reading)
      break
    case 'BraceGroup':
      walk(node.body, frame, reading)
      break
    case 'Subshell':
    case 'Coproc':
      walk(node.body, inLayer(frame), reading)
      break
    case 'Function':
      frame.scope.define(node.name.value, node.body)
      break
    case 'AndOr':
      walkAndOr(node, frame, reading)
      break
    case 'Pipeline':
      walkPipeline(node, frame, reading)
      break
    case 'If':
      walkIf(node, frame, reading)
      break
    case 'Case':
      walkCase(node, frame, reading)
      break
    case 'For':
      walkFor(node, frame, reading)
      break
    case 'While':
      walkWhile(node, frame, reading)
      break
    case 'Select':
    case 'ArithmeticFor':
      walkSubstitutions(node, frame, reading)
      walkRepeated([node.body], frame, reading)
      break
    default:
      walkSubstitutions(node, frame, reading)
  }
}

/** Walks bodies of which one runs. An undefined body is the case in which nothing does. */
function walkEither(bodies: (SyntaxNode | undefined)[], frame: Frame, reading: Reading): void {
  const scopes = bodies.map((body) => {
    const branch = inLayer(frame)
    if (body) walk(body, branch, reading)
    const last = body?.type === 'CompoundList' ? body.commands.at(-1) : undefined
    if (last?.command.type === 'Command' && last.command.name?.text === 'exit' && !last.background) {
      branch.scope.exited = true
    }
    return branch.scope
  })
  frame.scope.merge(scopes)
}

/** Commands are taken to succeed, so what follows `&&` runs and what follows `||` only may. */
function walkAndOr({ commands, operators }: AndOr, frame: Frame, reading: Reading): void {
  const { scope } = frame
  commands.forEach((command, index) => {
    if (operators[index - 1] === '||') {
      const { cwd } = scope
      walkEither([command, undefined], frame, reading)
      scope.cwd = cwd
    } else {
      walk(command, frame, reading)
      if (index) scope.exited = false
    }
  })
}

function walkPipeline({ commands }: Pipeline, frame: Frame, reading: Reading): void {
  let { stdin } = frame
  commands.forEach((command, index) => {
    const from: Invocation[] = []
    const sink = index === commands.length - 1 ? frame.sink : from
    walk(command, commands.length > 1 ? { ...inLayer(frame), stdin, sink } : frame, reading)
    stdin = { kind: 'pipe', from }
  })
}

function walkIf(node: If, frame: Frame, reading: Reading): void {
  const bodies: (SyntaxNode | undefined)[] = []
  const settled = [node, ...node.elif].some(({ clause, then }) => {
    walk(clause, frame, reading)
    const outcome = frame.varies ? undefined : outcomeOf(clause, frame, reading)
    if (outcome !== false) bodies.push(then)
    return outcome
  })
  walkEither(settled ? bodies : [...bodies, node.else], frame, reading)
}

/** The result of a lone string test on certain values, which is how scripts choose what to do from their arguments. */
function outcomeOf(clause: CompoundList, frame: Frame, reading: Reading): boolean | undefined {
  const test = clause.commands.length === 1 ? clause.commands[0]?.command : undefined
  let terms: (WordNode | string)[] = []
  if (test?.type === 'Command' && /^(\[|test)$/.test(test.name?.text ?? '')) {
    terms = test.args.filter((arg): arg is WordNode => arg.type === 'Word' && arg.text !== ']')
  } else if (test?.type === 'TestCommand') {
    const { expression } = test
    if (expression.type === 'TestBinary') terms = [expression.left, expression.operator, expression.right]
    if (expression.type === 'TestUnary') terms = [expression.operator, expression.operand]
  }
  const texts = terms.map((term) => {
    if (typeof term === 'string') return term
    const word = /\$\(|`/.test(term.text) ? undefined : expandValue(term, frame, reading)
    return word && isCertain(word) ? word.text : undefined
  })
  if (texts.includes(undefined)) return undefined
  const [first, second = '', third] = texts
  if (texts.length === 2 && (first === '-n' || first === '-z')) return (second === '') === (first === '-z')
  return texts.length === 3 && /^(==?|!=)$/.test(second) ? (first === third) === (second !== '!=') : undefined
}

function walkCase(node: Case, frame: Frame, reading: Reading): void {
  const subject = expandValue(node.word, frame, reading)
  const labels = node.items.map((item) => item.pattern.map((label) => expandValue(label, frame, reading)))
  const decidable =
    !frame.varies &&
    isCertain(subject) &&
    subject.text.length < 256 &&
    node.items.every((item) => (item.terminator ?? ';;') === ';;') &&
    labels.flat().every((label) => label.known && /^[\w*.:/= -]*$/.test(label.text))
  const taken = labels.findIndex((texts) => decidable && texts.some(({ text }) => matchesWildcard(text, subject.text)))
  const bodies = node.items.map((item) => item.body)
  walkEither(decidable ? [bodies[taken]] : [...bodies, undefined], frame, reading)
}

/** The values to walk a loop's body with: each of them while that is affordable, else one that stands for all. */
function roundsOf(values: Word[], name: string, body: SyntaxNode, reading: Reading): Word[] {
  const cost = (values.length - 1) * (body.end - body.pos + 200)
  if (values.length === 1 || (values.length && values.length <= MOST_ROUNDS && reading.afford(cost))) return values
  return [unknown(`$${name}`, joinWords(values).from)]
}

function walkFor({ name, wordlist, body }: For, frame: Frame, reading: Reading): void {
  const values = wordlist?.flatMap((word) => expandWord(word, frame, reading)) ?? frame.scope.get(PARAMS) ?? []
  for (const value of roundsOf(values, name.value, body, reading)) {
    frame.scope.set(name.value, [value])
    walk(body, { ...frame, inLoop: true, varies: frame.varies || !isCertain(value) }, reading)
    // The round may have been left early, or never have run.
    frame.scope.exited = false
  }
}

function walkWhile(node: While, frame: Frame, reading: Reading): void {
  const first = node.clause.commands[0]?.command
  const reads = first?.type === 'Command' && first.name?.text === 'read'
  const input = reads ? reading.readStdin({ stdin: frame.stdin }) : undefined
  const lines = input?.known ? roundsOf(fieldsOf(input, '\n'), 'REPLY', node, reading) : [undefined]
  for (const text of lines) {
    walkRepeated([node.clause, node.body], text ? { ...frame, stdin: { kind: 'text', text } } : frame, reading)
  }
}

function walkRepeated(parts: SyntaxNode[], frame: Frame, reading: Reading): void {
  const loop = { ...inLayer(frame), inLoop: true, varies: true }
  for (const part of parts) walk(part, loop, reading)
  frame.scope.merge([loop.scope, frame.scope.layer()])
}
