import { type Invocation, matchesWildcard, textsOf } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { spelledOut } from './held-tools.ts'

const normalised = (pattern: string): string =>
  spelledOut(pattern.replace(/["']/g, '').trim().split(/\s+/)).join(' ').replace(/^\.\//, '')

/** A `*` that stands alone may also stand for no words at all. */
const matches = (pattern: string, line: string): boolean =>
  matchesWildcard(`${pattern} `.replaceAll(' * ', ' *'), `${line} `)

const linesOf = ({ program, name, args }: Invocation): string[] =>
  [...new Set([program, name.text.replace(/^\.\//, '')])].map((start) =>
    [start, ...spelledOut(textsOf(args))].join(' '),
  )

export const customFinding = (target: string, pattern: string): Finding => ({
  kind: 'custom',
  summary: `run ${target}`,
  target,
  why: `The owner's settings hold "${pattern}".`,
})

/** A hold also covers the same command with more arguments. */
export function heldByOwner(invocation: Invocation, patterns: string[]): Finding | undefined {
  if (!patterns.length) return undefined
  const lines = linesOf(invocation)
  const pattern = patterns.find((each) => lines.some((line) => matches(`${normalised(each)} *`, line)))
  if (pattern === undefined) return undefined
  return { ...customFinding(lines[0] as string, pattern), unresolved: invocation.args.some((arg) => !arg.known) }
}

/**
 * An allowance covers no argument that it does not mention, so that "git push origin main" does not free `--force`.
 * It covers a script's content when it names the script, and a wrapped command only when it names that command too.
 */
export function allowedByOwner(invocation: Invocation, patterns: string[]): boolean {
  for (let at: Invocation | undefined = invocation; at && patterns.length; at = at.parent) {
    const lines = linesOf(at)
    const covers = at === invocation || at.opens === 'script'
    const applicable = patterns.filter(
      (pattern) => covers || (at.opens === 'command' && pattern.includes(` ${invocation.program}`)),
    )
    if (applicable.some((pattern) => lines.some((line) => matches(normalised(pattern), line)))) return true
  }
  return false
}

export const mcpPatternFor = (server: string, tool: string, patterns: string[]): string | undefined =>
  patterns.find(
    (pattern) =>
      pattern.startsWith('mcp:') &&
      matchesWildcard(pattern.includes('/') ? pattern : `${pattern}/*`, `mcp:${server}/${tool}`),
  )
