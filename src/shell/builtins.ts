import { variable } from './expand.ts'
import type { Frame, Reading } from './frame.ts'
import { parseLeadingOptions, parseOptions } from './options.ts'
import { changeEnv, envValue, PARAMS } from './scope.ts'
import { scriptText } from './shells.ts'
import { parseScript } from './syntax.ts'
import type { Invocation, Word } from './types.ts'
import { fieldsOf, joinWords, literal, pathOf, splitAssignment, unknown } from './word.ts'

type Builtin = (invocation: Invocation, frame: Frame, reading: Reading) => void

const LONGEST_CWD = 4096
/** No variable can have this name. */
const FOLDER_STACK = 'folder stack'

export function assign(name: string, values: Word[], { scope }: Frame, reading: Reading): void {
  scope.set(name, values)
  if (envValue(scope.env, name, reading.context)) scope.env = changeEnv(scope.env, [[name, values[0]]])
}

function moveTo(folder: Word | undefined, { scope }: Frame): void {
  const path = pathOf(folder, scope.cwd)
  scope.set('OLDPWD', [scope.cwd === undefined ? unknown('$OLDPWD') : literal(scope.cwd)])
  scope.cwd = path && path.length < LONGEST_CWD ? path : undefined
}

const cd: Builtin = ({ args }, frame, reading) => {
  const [folder] = parseOptions(args).operands
  moveTo(folder && folder.text !== '-' ? folder : variable(folder ? 'OLDPWD' : 'HOME', frame, reading)?.[0], frame)
}

const pushd: Builtin = (invocation, frame, reading) => {
  cd(invocation, frame, reading)
  const { scope } = frame
  scope.set(FOLDER_STACK, [...(scope.get(FOLDER_STACK) ?? []).slice(-64), ...(scope.get('OLDPWD') ?? [])])
}

const popd: Builtin = (_, frame) => {
  const stack = frame.scope.get(FOLDER_STACK) ?? []
  frame.scope.set(FOLDER_STACK, stack.slice(0, -1))
  moveTo(stack.at(-1), frame)
}

const declare: Builtin = ({ program, args }, frame, reading) => {
  const options = parseOptions(args)
  const { scope } = frame
  const changes = options.operands.map((operand): [string, Word | undefined] => {
    const [name, value] = splitAssignment(operand) ?? [operand.text, undefined]
    if (value) scope.set(name, [value])
    return [name, options.has('-n') ? undefined : (variable(name, frame, reading)?.[0] ?? unknown(`$${name}`))]
  })
  if (program === 'export' || options.has('-x')) scope.env = changeEnv(scope.env, changes)
}

const unset: Builtin = ({ args }, { scope }) => {
  const names = parseOptions(args).operands.map((operand) => operand.text)
  for (const name of names) scope.set(name, [literal('')])
  scope.env = changeEnv(
    scope.env,
    names.map((name) => [name, undefined]),
  )
}

const read: Builtin = (invocation, frame, reading) => {
  const options = parseOptions(invocation.args, invocation.program === 'read' ? '-a -d -n -N -p -t -u' : '-d -n -s -u')
  const names = [...options.operands, ...options.values('-a')]
  const input = reading.readStdin(invocation)
  const lines = input?.known && invocation.program === 'read' ? fieldsOf(input, '\n') : []
  for (const { text } of names) {
    const line = lines.length === 1 && names.length === 1 ? lines[0] : undefined
    assign(text, [line ?? unknown(`$${text}`, input?.from)], frame, reading)
  }
}

const set: Builtin = ({ args }, { scope }) => {
  if (args[0]?.text === '--') scope.set(PARAMS, args.slice(1))
}

const shift: Builtin = ({ args }, { scope }, reading) => {
  const params = scope.get(PARAMS) ?? []
  const count = Number(args[0]?.text ?? 1)
  scope.set(PARAMS, count >= 0 && reading.afford(params.length) ? params.slice(count) : [unknown('$@')])
}

const alias: Builtin = ({ args }, { scope }) => {
  for (const [name, value] of args.map(splitAssignment).filter((pair) => pair !== undefined)) {
    scope.define(name, parseScript(`${value.text.startsWith(`${name} `) ? 'command ' : ''}${value.text} "$@"`))
  }
}

const evaluate: Builtin = (invocation, frame, reading) => {
  invocation.opens = 'text'
  reading.walkText(joinWords(invocation.args, ' ').text, frame)
}

const source: Builtin = (invocation, frame, reading) => {
  const [file] = invocation.args
  const text = file && scriptText(file, invocation, reading)
  if (!file || text === undefined) return
  invocation.opens = 'script'
  const zero = frame.scope.get('0')
  frame.scope.set('0', [file])
  reading.walkText(text, frame)
  frame.scope.exited = false
  frame.scope.set('0', zero ?? [unknown('$0')])
}

/** The handler runs later, with the variables as they are then. */
const trap: Builtin = (invocation, frame, reading) => {
  const [handler, signal] = parseLeadingOptions(invocation.args).operands
  if (!handler || !signal) return
  invocation.opens = 'text'
  reading.later(() => reading.walkText(handler.text, { ...frame, scope: frame.scope.layer(), sink: undefined }))
}

const BUILTINS = new Map<string, Builtin>(
  Object.entries({
    cd,
    pushd,
    popd,
    export: declare,
    declare,
    typeset: declare,
    local: declare,
    readonly: declare,
    unset,
    read,
    mapfile: read,
    readarray: read,
    set,
    shift,
    alias,
    eval: evaluate,
    source,
    '.': source,
    trap,
  }),
)

/** Applies a command that changes the shell itself. False for any other. */
export function runBuiltin(invocation: Invocation, frame: Frame, reading: Reading): boolean {
  const [first, ...rest] = invocation.args
  const prefixed = first && /^(builtin|command)$/.test(invocation.program) && BUILTINS.has(first.text)
  if (prefixed) Object.assign(invocation, { program: first.text, name: first, args: rest })
  const builtin = BUILTINS.get(invocation.name.text)
  builtin?.(invocation, frame, reading)
  return builtin !== undefined
}
