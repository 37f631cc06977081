import type { Action, GateContext, GateRules } from './types.ts'

/** An action as a classifier reports it, before the defaults are filled in. */
export type Finding = Pick<Action, 'kind' | 'summary' | 'target' | 'why'> & Partial<Action>

export function toAction(finding: Finding, dir: string | undefined): Action {
  const flags = [...new Set(finding.flags)].sort()
  return { dir, unresolved: false, afterCommit: false, ...finding, flags }
}

export const rulesAt = ({ rules, cwd }: GateContext, dir: string | undefined): GateRules =>
  typeof rules === 'function' ? rules(dir ?? cwd) : rules

/** Computes a value when it is first needed, so that ordinary commands read no files. */
export function lazy<T>(compute: () => T): () => T {
  let result: { value: T } | undefined
  return () => {
    result ??= { value: compute() }
    return result.value
  }
}
