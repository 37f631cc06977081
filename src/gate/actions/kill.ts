import { type Invocation, parseOptions, sourcesOf, textsOf, type Word } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import type { GateContext, KillDetail } from './types.ts'

const PGREP_VALUED = '-P -u -U -g -G -s -t -F -d --parent --signal --euid --uid --pgroup --session --pidfile'
const SEARCHES = /^(pgrep|pidof|ps|lsof|fuser|ss|netstat)$/
const BY_PATTERN = "It stops every process that matches, other sessions' too."

type Search = Omit<KillDetail, 'pids'> & { label: string }

/** The arguments without the signal; undefined when nothing is sent (signal 0, a list of signals, help). */
function withoutSignal({ program, args }: Invocation): Word[] | undefined {
  const [first = '', second = ''] = textsOf(args)
  const named = first === '--signal' || (program !== 'pkill' && /^-[sn]$/.test(first))
  if (first === '-0' || first === '--signal=0' || (named && second === '0')) return undefined
  if (args.some(({ text }) => /^(--help|--version|--list|-l|-V)$/.test(text))) return undefined
  const isSignal = (text: string) => /^-(\d+|[A-Z]{3,}\d?|kill|term|int|hup)$/.test(text)
  if (program !== 'kill') return args.filter(({ text }) => !isSignal(text))
  return args.slice(named ? 2 : isSignal(first) && args.length > 1 ? 1 : 0).filter(({ text }) => text !== '--')
}

/** `docker kill $(docker ps -q)` and its like. */
function stopsEveryContainer({ program, args }: Invocation): boolean {
  if (!/^(docker|podman)$/.test(program) || !/^(kill|stop|rm)$/.test(args[0]?.text ?? '')) return false
  const listings = args
    .slice(0, 8)
    .flatMap(sourcesOf)
    .filter((source) => source.program === program)
  return listings.some(({ args }) => /^(ps|container ls)( -[aq]+)+$/.test(textsOf(args).join(' ')))
}

export function killFinding(invocation: Invocation, context: GateContext): Finding | undefined {
  if (stopsEveryContainer(invocation)) {
    return { kind: 'kill', summary: 'stop every container', target: 'every container', why: BY_PATTERN }
  }
  const args = /^(kill|pkill|killall)$/.test(invocation.program) ? withoutSignal(invocation) : undefined
  if (!args?.length) return undefined
  const finding = (label: string, why: string, kill: KillDetail): Finding => {
    const target = invocation.elsewhere ? `${label} on ${invocation.elsewhere.name}` : label
    return { kind: 'kill', summary: `kill ${target}`, target, why, kill, unresolved: label.includes('$') }
  }
  const search = invocation.program === 'kill' ? searchBehind(args) : searchOf({ ...invocation, args }, context)
  if (search) {
    const { label, ...detail } = search
    return finding(label, BY_PATTERN, { pids: [], ...detail })
  }
  if (invocation.program !== 'kill') return undefined
  if (args.some(({ text }) => text === '-1')) return finding('every process', BY_PATTERN, { pids: [], pattern: '.' })
  const numbers = textsOf(args).filter((text) => /^-?\d{1,9}$/.test(text))
  const pids = [...new Set(numbers.map((text) => Math.abs(Number(text))))].sort((a, b) => a - b)
  if (invocation.elsewhere || !pids.some((pid) => pid > 0 && context.ownerOfPid(pid) === 'other')) return undefined
  return finding(`process ${pids.join(', ')}`, 'The process belongs to another session.', { pids })
}

/** What pkill, pgrep, killall or pidof looks for; undefined when it is confined to the caller's own processes. */
function searchOf({ program, args }: Invocation, context?: GateContext): Search | undefined {
  const options = parseOptions(args, PGREP_VALUED)
  const confines = options.value('-P', '--parent', '-g', '--pgroup', '-s', '--session', '-F', '--pidfile')
  const isOthers =
    confines && (confines.text === '1' || (confines.known && context?.ownerOfPid(Number(confines.text)) === 'other'))
  if (confines && !isOthers) return undefined
  const names = textsOf(options.operands).join('|') || '.'
  const exact =
    (program === 'killall' && !options.has('-r', '-m')) || program === 'pidof' || options.has('-x', '--exact')
  const fullCommand = options.has('-f', '--full')
  const label = `processes ${fullCommand ? 'whose command matches' : 'named'} ${names}`
  return { pattern: exact && names !== '.' ? `^(${names})$` : names, fullCommand, label }
}

/** The search whose output the pids are. */
function searchBehind(pids: Word[]): Search | undefined {
  const sources = pids.slice(0, 64).flatMap((pid) => (pid.known ? [] : sourcesOf(pid)))
  const finder = sources.find(({ program }) => SEARCHES.test(program))
  if (!finder) return undefined
  if (finder.program === 'pgrep' || finder.program === 'pidof') return searchOf(finder)
  const texts = textsOf(finder.args)
  if (finder.program !== 'ps') return { label: `the processes found by ${[finder.program, ...texts].join(' ')}` }
  if (texts.some((text) => /^(-p|--ppid|--pid|\$.*)$/.test(text))) return undefined
  const filters = sources
    .filter(({ program }) => /^([ef]?grep|rg)$/.test(program))
    .map(({ args }) => parseOptions(args))
  const pattern = filters.findLast((options) => !options.has('-v'))?.operands[0]?.text
  const label = pattern ? `processes whose command matches ${pattern}` : 'processes picked from ps'
  return { pattern, fullCommand: true, label }
}
