import { messageOf, RostrumError } from '../../base/errors.ts'
import type { Problem } from './types.ts'

export function problemOf(root: string, doing: string, error: unknown): Problem {
  const hint = error instanceof RostrumError ? error.hint : undefined
  return {
    root,
    what: `Could not ${doing}: ${messageOf(error)}.`,
    mend: hint ?? 'Run `git status` and `git fsck` there, and mend what they report.',
  }
}
