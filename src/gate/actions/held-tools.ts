import { createHash } from 'node:crypto'
import { type Invocation, matchesWildcard, textsOf } from '../../shell/index.ts'
import { type Finding, lazy } from './finding.ts'
import { inputOf } from './http-request.ts'
import { DELETES } from './tools/deletes.ts'
import { DEPLOYS } from './tools/deploys.ts'
import { KILLS, SETTINGS_CHANGES } from './tools/machine.ts'
import { OTHER_MERGES } from './tools/merges.ts'
import { PUBLISHES, RELEASES } from './tools/publishes.ts'
import type { Row, Rows } from './tools/row.ts'
import type { ActionKind } from './types.ts'

/** The first row that matches wins, so a delete is found before the deploy that it is a part of. */
const TABLES: [ActionKind, Rows, why: string][] = [
  ['delete', DELETES, 'It deletes something that cannot be brought back from this checkout.'],
  ['publish', PUBLISHES, 'What is published is public at once and cannot be taken back.'],
  ['release', RELEASES, 'A release is public at once.'],
  ['deploy', DEPLOYS, 'It changes a deployed system or its infrastructure.'],
  ['kill', KILLS, "It can stop other sessions' processes."],
  ['shared-state', SETTINGS_CHANGES, 'It changes settings that every session on this machine uses.'],
  ['merge', OTHER_MERGES, 'It merges a pull request.'],
  ['force-push', [{ run: 'gt submit|ss', when: / (-f|--force) / }], 'It can overwrite commits on the remote.'],
  ['push-default', ['gh repo sync *'], 'It moves the default branch of a hosted repository.'],
]

const OTHER_NAMES = new Map(
  Object.entries({
    flyctl: 'fly',
    vc: 'vercel',
    ntl: 'netlify',
    sls: 'serverless',
    mvnw: 'mvn',
    gradlew: 'gradle',
    k: 'kubectl',
    tf: 'terraform',
    opentofu: 'tofu',
  }),
)

/** Options whose value is never a subcommand. After any other option, a word may be either. */
const VALUED =
  /^(-n|--(namespace|context|kube-context|project|profile|region|stage|env|app|repo|filter|workspace|cwd|query|format|task))$/
/** Subcommands that end the search, so that their own operands are not taken for one. */
const READS =
  /^(help|list|ls|describe|show|read|get|view|logs|tail|search|explain|diff|plan|template|status|history|wait|tasks)$/
const RUNS = /^(run|exec|test|add|install|build|check|config|info)$/
const ONLY_LOOKS =
  /^ help | (--help|-help|--usage|--what-if|--whatif|--noop|--validate-only|--(dry-?run|dryRun|simulate)(?! (false|none|0) )) |DryRun[= ]true |^ (--version|-v|-V|version) $/i
const HOST_OPTION = /^(psql|mysql\w*|mariadb|dropdb|pg_restore|mongo\w*|redis-cli|valkey-cli|clickhouse-client)$/
const ESCALATING =
  /^--(force|admin|no-verify|all|prune|recursive|cascade|cleanup-tag|clobber|no-git-checks|allow-dirty)$/
const COSMETIC = /^(-y|-q|--yes|--quiet|--silent|--verbose|--no-color|--non-interactive|--?auto-approve)$/
const SECRET = /^--?[\w-]*(token|password|otp|secret|api-key)$/i
const SELECTING_VARIABLE =
  /PROFILE|REGION|CONTEXT|KUBECONFIG|WORKSPACE|STAGE|PROJECT|HOST$|REGISTRY$|_ENV$|DATABASE_URL|^GH_REPO$/i
const LOCAL_HOST = /^(localhost|127\.[\d.]+|0\.0\.0\.0|::1|\/.*|db|postgres|mysql|redis|mongo|host\.docker\.internal)$/

/** A cluster or a registry that runs on this machine for development. */
const ON_THIS_MACHINE =
  / --(kube-)?context (kind-\S+|k3d-\S+|minikube|docker-desktop|rancher-desktop|orbstack) | push (localhost|127\.0\.0\.1):\d+\/\S+ $/

interface Entry extends Row {
  kind: ActionKind
  why: string
  steps: string[][]
}

const ENTRIES = new Map<string, Entry[]>()
for (const [kind, rows, why] of TABLES) {
  for (const given of rows) {
    const row = typeof given === 'string' ? { run: given } : given
    const [programs = [], ...steps] = row.run.split(' ').map((step) => step.split('|'))
    for (const program of programs)
      ENTRIES.set(program, [...(ENTRIES.get(program) ?? []), { ...row, kind, why, steps }])
  }
}

export const isHeldTool = (program: string): boolean => ENTRIES.has(OTHER_NAMES.get(program) ?? program)

/** The arguments with `--name=value` as two. */
export const spelledOut = (texts: string[]): string[] =>
  texts.flatMap((text) => /^(--?[\w.-]+)=(.*)/s.exec(text)?.slice(1) ?? text)

const MOST_TESTED = 8192

/** The form that a row's `when` and `unless` see. The middle of a huge one is cut, as the patterns may backtrack. */
function testable(texts: string[]): string {
  const line = ` ${texts.map((text) => `${text.replace(/\s/g, '\u00a0')} `).join('')}`
  return line.length > MOST_TESTED ? line.slice(0, MOST_TESTED / 2) + line.slice(-MOST_TESTED / 2) : line
}

/** Help, a version, or a dry run. */
export function onlyLooks({ program, args, env }: Invocation): boolean {
  const line = testable(spelledOut(textsOf(args)))
  const dryByVariable = [...env.changes].some(
    ([name, value]) => /DRY_?RUN$/i.test(name) && /^(1|true)$/.test(value?.text ?? ''),
  )
  if (program === 'aws' && line.endsWith(' help ')) return true
  return dryByVariable || ONLY_LOOKS.test(line) || (line.endsWith(' -h ') && !HOST_OPTION.test(program))
}

export function heldToolFinding(invocation: Invocation): Finding | undefined {
  const program = OTHER_NAMES.get(invocation.program) ?? invocation.program
  const entries = ENTRIES.get(program)
  if (!entries) return undefined
  const texts = textsOf(invocation.args)
  const operands = operandsOf(texts)
  const settings = lazy(() =>
    [...invocation.env.changes].flatMap(([name, value]) =>
      value && SELECTING_VARIABLE.test(name) ? [`${name}=${value.text}`] : [],
    ),
  )
  const line = lazy(() => testable(spelledOut(texts)))
  const entry = entries.find(({ steps, when, unless, remote }) => {
    if (!matchesSteps(steps, operands) || unless?.test(line())) return false
    if (remote && !reachesOut(invocation, line() + testable(settings()))) return false
    return !when || [line(), testable(settings()), remote ? inputOf(invocation) : ''].some((text) => when.test(text))
  })
  if (!entry || onlyLooks(invocation) || (!invocation.elsewhere && ON_THIS_MACHINE.test(line()))) return undefined

  const significant = spelledOut(texts).filter(
    (text, index, all) =>
      !ESCALATING.test(text) && !COSMETIC.test(text) && !SECRET.test(text) && !SECRET.test(all[index - 1] ?? ''),
  )
  const host = invocation.elsewhere ? ` on ${invocation.elsewhere.name}` : ''
  const target = `${[...settings().sort(), program, ...significant].join(' ')}${host}`.replace(
    /(?<=:\/\/)[^/@\s]{1,256}@/g,
    '',
  )
  const fed = invocation.stdin && (entry.remote || texts.includes('-'))
  return {
    kind: entry.kind,
    summary: `run ${target}`,
    target: fed ? `${target} < ${digest(inputOf(invocation))}` : target,
    flags: texts.filter((text) => ESCALATING.test(text)),
    unresolved: invocation.args.some((arg) => !arg.known || arg.assumed),
    why: entry.why,
  }
}

const digest = (text: string): string => createHash('sha256').update(text).digest('hex').slice(0, 12)

interface Operand {
  text: string
  /** It follows an option, whose value it may be. */
  doubtful: boolean
}

function operandsOf(texts: string[]): Operand[] {
  const end = texts.indexOf('--')
  return texts.slice(0, Math.min(end < 0 ? texts.length : end, 256)).flatMap((text, index) => {
    const before = texts[index - 1] ?? ''
    if (/^-|^\+(nightly|stable|\d)/.test(text) || VALUED.test(before)) return []
    return { text, doubtful: before.startsWith('-') && !before.includes('=') }
  })
}

function matchesSteps(steps: string[][], operands: Operand[], step = 0, at = 0): boolean {
  const [names, operand] = [steps[step], operands[at]]
  if (!names || !operand) return !names
  const skips = names[0] === '**'
  const here = skips
    ? matchesSteps(steps, operands, step + 1, at)
    : names.some((name) => matchesWildcard(name, operand.text)) && matchesSteps(steps, operands, step + 1, at + 1)
  if (here || READS.test(operand.text) || at > 16) return here
  return (skips || (operand.doubtful && !RUNS.test(operand.text))) && matchesSteps(steps, operands, step, at + 1)
}

/** It runs on another machine, or its arguments name one. An address in a variable could be any. */
function reachesOut({ elsewhere, args, program }: Invocation, line: string): boolean {
  if (elsewhere?.kind === 'host') return true
  const option = HOST_OPTION.test(program) ? / -h ?(\S+)/.exec(line) : undefined
  const host = (/(?::\/\/(?:[^/@ ]*@)?| --host | [A-Z_]*HOST=| host=)([^:/ \u00a0]*)/.exec(line) ?? option)?.[1]
  if (host !== undefined) return host !== '' && !LOCAL_HOST.test(host)
  if (/ --context (?!default|desktop|colima|orbstack)|=\$\S*PROD/.test(line)) return true
  return args.some(
    ({ known, text }) => !known && /^\S*(URL|URI|DSN|PROD)\S*$/.test(text) && !/TEST|LOCAL|DEV/.test(text),
  )
}
