import { shellWord } from '../base/text.ts'
import { type Options, parseLeadingOptions } from './options.ts'
import type { Invocation, Launch, Opener, Opening, Word } from './types.ts'
import { joinWords, literal, pathOf, splitAssignment } from './word.ts'
import { PACKAGE_PROGRAMS, WRAPPERS, type Wrapper } from './wrapper-table.ts'

const BY_PROGRAM = new Map<string, { wrapper: Wrapper; subcommands: string[][] }[]>()
for (const wrapper of WRAPPERS) {
  const [programs = [], ...subcommands] = wrapper.run.split(' ').map((step) => step.split('|'))
  for (const program of programs)
    BY_PROGRAM.set(program, [...(BY_PROGRAM.get(program) ?? []), { wrapper, subcommands }])
}

const listed = (names: string | undefined): string[] => names?.split(' ') ?? []

export const openWrapper: Opener = (invocation) => {
  for (const { wrapper, subcommands } of BY_PROGRAM.get(invocation.program) ?? []) {
    const own = subcommands.length + (wrapper.each ? Infinity : (wrapper.own ?? 0))
    const options = parseLeadingOptions(invocation.args, wrapper.valued, own)
    if (!subcommands.every((names, index) => names.includes(options.operands[index]?.text ?? ''))) continue
    if (options.has('--help', '--version', ...listed(wrapper.inert))) return undefined
    return unwrap(wrapper, subcommands.length, options, invocation)
  }
  return undefined
}

function unwrap(wrapper: Wrapper, steps: number, options: Options, invocation: Invocation): Opening | undefined {
  const { operands, dashesAt } = options
  const own = steps + (wrapper.own ?? 0)
  let command = operands.slice(Number.isFinite(own) ? own : (dashesAt ?? own))
  const dash = invocation.program === 'env' && command[0]?.text === '-'
  const firstWord = command.findIndex((word, index) => !splitAssignment(word) && !(dash && index === 0))
  const assignments = wrapper.joins || firstWord < 0 ? [] : command.slice(0, firstWord)
  command = command.slice(assignments.length)

  const folder = options.value(...listed(wrapper.chdir))
  const setting = {
    cwd: wrapper.roams ? null : folder && (pathOf(folder, invocation.cwd) ?? null),
    env: [
      ...options.values(...listed(wrapper.unsets)).map(({ text }): [string, undefined] => [text, undefined]),
      ...assignments.map(splitAssignment).filter((pair) => pair !== undefined),
    ],
    clearsEnv: dash || wrapper.clears === 'always' || options.has(...listed(wrapper.clears)),
    repeats: wrapper.repeats,
    elsewhere: wrapper.elsewhere && {
      kind: wrapper.elsewhere,
      name: (options.value('-a', '--app') ?? operands[steps])?.text ?? invocation.program,
    },
  }
  const asText = (texts: Word[]): Opening => ({
    opens: 'text',
    launches: texts.map(({ text }): Launch => ({ ...setting, source: text })),
  })

  const texts = options.values(...listed(wrapper.text))
  const rest = command.map((word) => literal(` ${shellWord(word.text)}`))
  if (texts.length) return asText(texts.map((text) => joinWords([text, ...rest])))
  if (wrapper.each) return asText(command)
  // With no command, ssh gives its standard input to a shell.
  if (invocation.program === 'ssh' && !command.length) command = [literal('sh')]
  const [name, ...args] = command
  if (!name) return undefined
  if (wrapper.joins) return asText([joinWords(command, ' ')])
  const argv = wrapper.packaged ? [programOfPackage(name), ...args.slice(args[0]?.text === '--' ? 1 : 0)] : command
  return { opens: 'command', launches: [{ ...setting, argv }] }
}

function programOfPackage(word: Word): Word {
  if (!word.known || /^[./]/.test(word.text)) return word
  const name = word.text.replace(/(?<=.)(@|==).*/s, '')
  const short = /^@([\w-]+)\/cli$/.exec(name)?.[1] ?? name.replace(/^@[\w-]+\//, '').replace(/-cli$/, '')
  return literal(PACKAGE_PROGRAMS.get(name) ?? short)
}
