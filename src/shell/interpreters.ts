import { shellWord } from '../base/text.ts'
import { parseLeadingOptions } from './options.ts'
import type { Launch, Opener } from './types.ts'
import { literal } from './word.ts'

export const INTERPRETER = /^(python[\d.]*|py|node|ruby|perl|php)$/

const STRING = String.raw`"""[^]*?(?:"""|$)|'''[^]*?(?:'''|$)|"(?:[^"\\\n]|\\.)*"?|'(?:[^'\\\n]|\\.)*'?|\x60[^\x60]*\x60?`
const RUNS = String.raw`(?:(?<!/[a-z]{0,3}\.)exec(?:File)?(?:Sync)?|spawn(?:Sync)?|system|popen|shell_exec|subprocess\.\w+)`
const REMOVES = '(?:rmtree|rm_rf|rmSync)'
const SENDS = String.raw`(?:requests|httpx|axios)\.(put|post|patch|delete)`
const FETCHES = String.raw`fetch\(\s*(${STRING})\s*,\s*\{[^]{0,300}?\bmethod:\s*["'](\w+)`
const ARGUMENTS = String.raw`(?:[\s,\[]*f?(?:${STRING}))+`
/** Strings and comments are alternatives of their own, so that a call quoted inside one is passed over. */
const CALL = new RegExp(
  String.raw`${STRING}|(?:#|//)[^\n]*|\b(?:(${REMOVES})|${SENDS}|${RUNS})[( ](?:os\.path\.expanduser\()?(${ARGUMENTS})|\b${FETCHES}`,
  'g',
)

/** `python -m tool`. Also the literal commands, tree removals and requests of inline code, as equivalent commands. */
export const openInterpreter: Opener = (invocation, around) => {
  const isPython = invocation.program.startsWith('py')
  const module = isPython ? invocation.args.slice(0, 4).findIndex(({ text }) => text === '-m') : -1
  if (module >= 0 && invocation.args.slice(0, module).every(({ text }) => text.startsWith('-'))) {
    return { opens: 'command', launches: [{ argv: invocation.args.slice(module + 1) }] }
  }
  const options = parseLeadingOptions(invocation.args, isPython ? '-c -W -X' : '-e -r --eval --require --import')
  const fromStdin = (options.operands[0]?.text ?? '-') === '-'
  const code = options.value('-c', '-e', '--eval') ?? (fromStdin ? around.readStdin(invocation) : undefined)
  const launches: Launch[] = []
  for (const [, removes, sent, passed, url, fetched] of code?.text.matchAll(CALL) ?? []) {
    const [method, list] = [sent ?? fetched, passed ?? url]
    const texts = (list?.match(new RegExp(STRING, 'g')) ?? []).map((string) => string.slice(1, -1))
    const [first] = texts
    if (first === undefined) continue
    if (removes) launches.push({ source: `rm -r -- ${first.startsWith('~') ? first : shellWord(first)}` })
    else if (method) launches.push({ argv: ['curl', '-X', method, first].map(literal) })
    else launches.push(texts.length > 1 ? { argv: texts.map(literal) } : { source: first })
  }
  return launches.length
    ? { opens: 'text', launches: launches.map((each) => ({ ...each, drainsStdin: true })) }
    : undefined
}
