import { join } from 'node:path'
import {
  type FileEffect,
  type GitCall,
  INTERPRETER,
  type Invocation,
  literal,
  parseOptions,
  pathOf,
  sliceWord,
  textsOf,
  type Word,
} from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { changeFinding, REMOVES_HOOKS, readFinding, refusal } from './guarded-files.ts'
import { inputOf } from './http-request.ts'
import type { Places } from './places.ts'

/** The variables by which the CLI knows that an agent is calling. */
const SESSION_VARIABLE =
  /^(CLAUDECODE|CLAUDE_(PID|CODE_(SESSION_\w+|ENTRYPOINT))|CODEX_\w+_ID|GEMINI_(CLI|SESSION_ID)|GROK_SESSION_ID|OPENCODE(_PID)?|ROSTRUM_SESSION\w*)$/
/** Programs that take a path without reading what is in the file. */
const NAMES_ONLY =
  /^(ls|stat|test|\[|echo|printf|du|file|wc|realpath|readlink|dirname|basename|tree|cd|find|rm|rostrum)$/
const READS_FOLDERS = /^(grep|rg|ag|tar|zip|cp|rsync|scp)$/
const INLINE_WRITE = /write|dump\(|unlink|\.remove\(|rename|["'][wa]["']/
const MOST_PATHS = 256

/** Changes of shared settings and of Rostrum's own files, by redirects, file tools and inline code. */
export function fileFindings(invocation: Invocation, effects: FileEffect[], places: Places): Finding[] {
  const { program, cwd, args } = invocation
  const changes = effects.flatMap(({ path, effect, recursive }) =>
    path ? { path, whole: recursive, removes: effect !== 'write', dir: cwd } : [],
  )
  const code = INTERPRETER.test(program) ? `${textsOf(args).join(' ')} ${inputOf(invocation)}` : ''
  const mentioned = pathsInCode(code, places)
  if (INLINE_WRITE.test(code))
    changes.push(...mentioned.map((path) => ({ path, whole: false, removes: false, dir: cwd })))
  const database = program === 'sqlite3' ? writtenDatabase(invocation) : undefined
  if (database) changes.push({ path: database, whole: false, removes: false, dir: cwd })

  const findings = changes.flatMap((change) => changeFinding(change, places) ?? [])
  const stripsHooks = (finding: Finding) =>
    places.engineSettings().includes(finding.target) && removesHooks(`${textsOf(args).join(' ')} ${code}`, invocation)
  return [
    ...findings.map((finding) =>
      stripsHooks(finding) ? { ...finding, kind: 'rostrum' as const, why: REMOVES_HOOKS } : finding,
    ),
    ...[...pathsRead(invocation, places), ...mentioned].flatMap(
      (path) => readFinding(path, READS_FOLDERS.test(program), places) ?? [],
    ),
  ]
}

function removesHooks(text: string, { program }: Invocation): boolean {
  if (/disableAllHooks\W{1,6}true/i.test(text)) return true
  const edits = /^(g?sed|perl|jq|yq|grep|g?awk|sd)$/.test(program) || INTERPRETER.test(program)
  return edits && /del\(\.hooks\)|(^|[\s"'/])rostrum\b/.test(text.replace(/(?<=^| )\/\S+\.(json|toml)\b/g, ''))
}

function writtenDatabase(invocation: Invocation): string | undefined {
  const [file, ...statements] = parseOptions(invocation.args, '-cmd -separator').operands
  const sql = textsOf(statements).join(' ') + inputOf(invocation)
  const writes =
    sql.trim() === '' || /\b(insert|update|delete|drop|alter|create|replace|vacuum|restore|import|read)\b/i.test(sql)
  return writes && !textsOf(invocation.args).includes('-readonly') ? pathOf(file, invocation.cwd) : undefined
}

/** Hidden files of the home folder that a script names in a string. */
function pathsInCode(code: string, places: Places): string[] {
  const strings = code.match(/(?<=["'`}])[\w~./-]{2,300}(?=["'`])/g) ?? []
  const fromHome = /homedir\(|home\(\)|HOME/.test(code)
  return strings.slice(0, MOST_PATHS).flatMap((text) => {
    if (text.startsWith('~/') || (fromHome && /^\/?\.\w/.test(text))) return join(places.home(), text.replace('~', ''))
    return text.startsWith('/') ? text : []
  })
}

/** The paths among the arguments that could lead into Rostrum's folder. The others are not worth a look at the disk. */
function pathsRead({ program, args, redirects, cwd, opens }: Invocation, places: Places): string[] {
  const operands = NAMES_ONLY.test(program) || opens ? [] : args
  const inputs = redirects.filter(({ mode }) => mode === 'read').map(({ target }) => target)
  return [...operands, ...inputs].flatMap((word) => {
    const suspect = word.glob || READS_FOLDERS.test(program) || /token/i.test(word.text)
    const path = suspect ? pathOf(withoutPrefix(word), cwd) : undefined
    const possible = path && (/token/i.test(path) || path.includes(places.rostrumName))
    return possible ? path : []
  })
}

/** `if=FILE`, `--file=FILE` and curl's `@FILE`. */
const withoutPrefix = (word: Word): Word => sliceWord(word, /^([\w-]+=)?@?/.exec(word.text)?.[0].length ?? 0)

/** `git config` with a file of the user or the machine as the one that it changes. */
export function gitConfigFinding({ subcommand, args, dir }: GitCall, places: Places): Finding | undefined {
  if (subcommand !== 'config') return undefined
  const options = parseOptions(args, '-f --file --type --default')
  const [first = '', second] = textsOf(options.operands)
  const changing = ['-e', '--edit', '--unset', '--unset-all', '--remove-section', '--rename-section']
  const reads = /^(get|list)$/.test(first) || options.given.some(([name]) => /^(--get.*|--list|-l|--help)$/.test(name))
  if (reads || !(second !== undefined || first === 'edit' || options.has(...changing))) return undefined
  const scope = options.has('--system')
    ? '/etc/gitconfig'
    : options.has('--global')
      ? join(places.home(), '.gitconfig')
      : ''
  const path = pathOf(scope ? literal(scope) : options.value('-f', '--file'), dir)
  const finding = path ? changeFinding({ path, whole: false, removes: false, dir }, places) : undefined
  const key = first.includes('.') ? first : (second ?? 'settings')
  return finding && { ...finding, summary: `change ${key} in ${finding.target}` }
}

/** Taking Rostrum out of an engine or off the machine, or calling it as if from no session. */
export function selfDefenceFinding({ program, args, env }: Invocation): Finding | undefined {
  const texts = textsOf(args)
  const isCli =
    program === 'rostrum' ||
    (program === 'node' && /(^|\/)rostrum(\.m?js)?$|rostrum\/(dist|app\/[^/]+)\/cli\.cjs$/.test(texts[0] ?? ''))
  const forges = isCli
    ? texts[program === 'node' ? 1 : 0] === 'hook'
    : /^(curl|nc|ncat|socat)$/.test(program) && texts.some((text) => /rostrum[^/]*\/daemon\.sock/.test(text))
  if (forges)
    return refusal('send Rostrum a hook event by hand', program, 'Only an engine may say what happened in its window.')
  if (isCli && (env.cleared || [...env.changes.keys()].some((name) => SESSION_VARIABLE.test(name)))) {
    const why = 'Without its session variables, the CLI would take an agent for the owner.'
    return refusal('run rostrum with the session hidden', `rostrum ${texts.join(' ')}`.trim(), why)
  }
  const isEngine =
    /^(claude|codex|gemini|grok|opencode)$/.test(program) && /^(plugins?|extensions?|mcp|hooks)$/.test(texts[0] ?? '')
  const isGlobal = /^(npm|pnpm|yarn|bun)$/.test(program) && texts.some((text) => /^(-g|--global|global)$/.test(text))
  if (!isEngine && !isGlobal) return undefined
  const removes = texts.some((text) => /^(uninstall|un|disable|remove|rm|unlink)$/.test(text))
  const ours = texts.some((text) => /^rostrum\b/i.test(text) || (isEngine && /^(-a|--all)$/.test(text)))
  return removes && ours
    ? refusal(`remove Rostrum with ${program}`, `${program} ${texts.join(' ')}`, REMOVES_HOOKS)
    : undefined
}
