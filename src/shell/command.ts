import { assign, runBuiltin } from './builtins.ts'
import { expandValue, expandWord } from './expand.ts'
import { DEEPEST, type Frame, type Reading } from './frame.ts'
import { openingOf } from './openers.ts'
import { parseOptions } from './options.ts'
import { redirected } from './redirects.ts'
import { changeEnv, PARAMS, Scope } from './scope.ts'
import type { Assignment, Command, SyntaxNode } from './syntax.ts'
import type { Environment, Invocation, Launch, Word } from './types.ts'
import { joinWords, literal, pathOf } from './word.ts'

const readPastBounds = new WeakSet<SyntaxNode>()

/** Lists one simple command, and then whatever it starts. */
export function walkCommand(node: Command, outer: Frame, reading: Reading): void {
  const argv = [...(node.name ? [node.name] : []), ...node.args].flatMap((arg) =>
    arg.type === 'Word' ? expandWord(arg, outer, reading) : declare(arg, outer, reading),
  )
  const prefix: [string, Word][] = []
  for (const item of node.prefix) {
    if (item.type !== 'Assignment') continue
    const values = assignedValues(item, outer, reading)
    if (argv.length) prefix.push([item.name, joinWords(values, ' ')])
    else assign(item.name, values, outer, reading)
  }
  const frame = redirected(node.redirects, outer, reading)
  const [name, ...args] = argv
  const env = changeEnv(frame.scope.env, prefix)
  const body = name && frame.scope.functionNamed(name.text)
  if (body) callFunction(body, args, env, frame, reading)
  else if (name || node.redirects.length) invoke(argv, env, frame, reading)
}

function assignedValues({ name, value, append, index }: Assignment, frame: Frame, reading: Reading): Word[] {
  const earlier = (append || index ? frame.scope.get(name) : undefined) ?? []
  const kept = reading.afford(earlier.length * 8) ? earlier : []
  if (value.type === 'ArrayValue') return kept.concat(value.elements.flatMap((e) => expandWord(e, frame, reading)))
  const word = expandValue(value, frame, reading)
  return index ? [...kept, word] : [joinWords([...kept, word])]
}

/** An assignment among the arguments of `export`, `local` and the like. */
function declare(node: Assignment, frame: Frame, reading: Reading): Word {
  assign(node.name, assignedValues(node, frame, reading), frame, reading)
  return literal(node.name)
}

function callFunction(body: SyntaxNode, args: Word[], env: Environment, frame: Frame, reading: Reading): void {
  if (frame.depth >= DEEPEST / 2 || !reading.afford(body.end - body.pos + 200)) {
    // A function such as `retry` runs its arguments, which would otherwise go unseen.
    record(args, env, frame, reading).unparsed = true
    if (readPastBounds.has(body)) return
    readPastBounds.add(body)
  }
  const { scope } = frame
  const [params, before] = [scope.get(PARAMS) ?? [], scope.env]
  scope.set(PARAMS, args)
  scope.env = env
  reading.walk(body, { ...frame, depth: frame.depth + 1 })
  // The function may have returned before it came to an `exit`.
  scope.exited = false
  scope.set(PARAMS, params)
  if (env !== before) scope.env = before
}

export function record(argv: Word[], env: Environment, frame: Frame, reading: Reading): Invocation {
  const name = argv[0] ?? literal('')
  const { scope, redirects, stdin, inLoop, elsewhere, parent } = frame
  const invocation: Invocation = {
    program: name.text.slice(name.text.lastIndexOf('/') + 1),
    name,
    args: argv.slice(1),
    cwd: scope.cwd,
    env,
    redirects,
    stdin,
    inLoop,
    elsewhere,
    parent,
    readFile: reading.readFile,
  }
  reading.invocations.push(invocation)
  return invocation
}

function invoke(argv: Word[], env: Environment, frame: Frame, reading: Reading): void {
  const invocation = record(argv, env, frame, reading)
  if (frame.depth >= DEEPEST) {
    invocation.unparsed = true
    return
  }
  const inner = { ...frame, redirects: [], parent: invocation, depth: frame.depth + 1 }
  if (runBuiltin(invocation, inner, reading)) return
  const opening = openingOf(invocation, reading)
  if (opening) {
    invocation.opens = opening.opens
    for (const launch of opening.launches) start(launch, invocation, inner, reading)
    return
  }
  frame.sink?.push(invocation)
  if (invocation.program === 'tee') {
    const options = parseOptions(invocation.args)
    for (const file of options.operands) {
      const path = pathOf(file, invocation.cwd)
      if (path) reading.noteWrite(path, [invocation], options.has('-a', '--append'))
    }
  }
}

/** A new process inherits the environment and the folder, and none of the shell's own variables. */
function start(launch: Launch, starter: Invocation, outer: Frame, reading: Reading): void {
  const env = changeEnv(starter.env, launch.env ?? [], launch.clearsEnv)
  const elsewhere = launch.elsewhere ?? outer.elsewhere
  const cwd = launch.cwd === null || launch.elsewhere ? undefined : (launch.cwd ?? starter.cwd)
  const frame: Frame = {
    ...outer,
    scope: new Scope(cwd, env),
    elsewhere,
    stdin: launch.drainsStdin ? undefined : outer.stdin,
    inLoop: outer.inLoop || Boolean(launch.repeats),
  }
  if ('argv' in launch) {
    if (launch.argv.length) invoke(launch.argv, env, frame, reading)
    return
  }
  frame.scope.set(PARAMS, launch.params ?? [])
  if (launch.zero) frame.scope.set('0', [launch.zero])
  reading.walkText(launch.source, frame)
}
