import { INTERPRETER, type Invocation, literal, parseOptions, SHELLS, textsOf } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { isHeldTool, onlyLooks } from './held-tools.ts'
import type { ActionKind } from './types.ts'

const WINDOW = 24
const MOST_GUESSES = 64
const OWN_CLASSIFIERS = /^(git|gh|glab|rm|kill|pkill|killall|curl|find)$/
/** What an unknown program is tried as, since `$X push origin main` can hardly be anything else. */
const USUAL_SUSPECTS: [subcommand: RegExp, program: string][] = [
  [/^push$/, 'git'],
  [/^(pr|release|repo|api)$/, 'gh'],
  [/^publish$/, 'npm'],
  [/^(apply|destroy)$/, 'terraform'],
  [/^deploy$/, 'fly'],
  [/^-(rf|fr|Rf)$/, 'rm'],
]

const isClassified = (program: string): boolean => OWN_CLASSIFIERS.test(program) || isHeldTool(program)

/** What an invocation might be, when it was not parsed or its program is unknown. */
export function guessesFor(invocation: Invocation): Invocation[] {
  const { name, args } = invocation
  const as = (program: string, from: number, to?: number): Invocation => ({
    ...invocation,
    program,
    name: literal(program),
    args: args.slice(from, to),
  })
  if (invocation.unparsed) {
    const programs = textsOf([name, ...args]).map((text) => text.slice(text.lastIndexOf('/') + 1))
    const starts = programs.flatMap((program, index) => (isClassified(program) ? [index] : []))
    return starts.slice(-MOST_GUESSES).map((index) => as(programs[index] as string, index, index + WINDOW))
  }
  const [first = ''] = textsOf(args)
  const hinted = (/^\$\{?(\w+)\}?$/.exec(name.text)?.[1] ?? '')
    .toLowerCase()
    .match(/[a-z]+/g)
    ?.find(isClassified)
  if (hinted) return [as(hinted, 0)]
  if (isClassified(first)) return [as(first, 1)]
  return USUAL_SUSPECTS.filter(([subcommand]) => subcommand.test(first)).map(([, program]) => as(program, 0))
}

const TASK_RUNNER =
  /^(make|gmake|just|task|rake|mage|invoke|inv|fab|mise|turbo|nx|moon|composer|deno|lerna|npm|pnpm|yarn|bun)$/
const SCRIPT_RUNNER = /^(tsx|ts-node|zx|bun|deno|pwsh|source|\.)$/
const TASK_NAME =
  /^(?:(?:ci|do|run|npm|docker|prod|production)[-_:.])?(deploy|publish|release)(?:[-_:.](?:to[-_])?(?:prod|production|live|all|npm|pypi|packages?|app|api|web|site|docs|docker|images?|patch|minor|major|latest|ci))*$/
const REHEARSAL =
  /^(--?)?(dry|check|plan|preview|status|list|local|dev|staging|stage|test|n$)|=(staging|dev|preview|local)$|^DRY/

/** A task or a script that could not be read, and whose name says that it deploys, publishes or releases. */
export function namedTaskFinding(invocation: Invocation): Finding | undefined {
  const { program, name, args } = invocation
  const task = taskOf(invocation)
  const kind = TASK_NAME.exec(task ?? '')?.[1] as ActionKind | undefined
  // In a Makefile, `release` is as often an optimised build.
  if (!kind || (program.endsWith('make') && kind === 'release')) return undefined
  if (onlyLooks(invocation) || args.some(({ text }) => REHEARSAL.test(text))) return undefined
  const target = textsOf([name, ...args]).join(' ')
  return {
    kind,
    summary: `run ${target}`,
    target,
    unresolved: true,
    why: `It could not be read, and its name says ${kind}.`,
  }
}

function taskOf({ program, name, args, parent }: Invocation): string | undefined {
  const scriptName = (path = '') => /([^/]+)\.(sh|bash|[cm]?[jt]s|py|rb|ps1)$/.exec(path.slice(-200))?.[1]
  if (name.text.includes('/') && !name.text.startsWith('/usr/')) return scriptName(program) ?? program
  // yarn and pnpm look for a program when they find no script of that name.
  if (parent?.opens === 'command' && /^(yarn|pnpm|bun)$/.test(parent.program) && TASK_NAME.test(program)) return program
  const runsFile = SHELLS.includes(program) || INTERPRETER.test(program) || SCRIPT_RUNNER.test(program)
  if (!runsFile && !TASK_RUNNER.test(program)) return undefined
  const options = parseOptions(args, '-C -f -w --prefix --workspace --filter')
  const operands = textsOf(options.operands)
  const explicit = /^(run|run-script|task)$/.test(operands[0] ?? '')
  const first = operands[explicit ? 1 : 0]
  if (runsFile) return options.has('--check') ? undefined : scriptName(first)
  if (/^(npm|pnpm|yarn|lerna|nx)$/.test(program) && !explicit)
    return program === 'nx' && first === 'deploy' ? first : undefined
  return /make$|turbo/.test(program) ? operands.find((operand) => TASK_NAME.test(operand)) : first
}
