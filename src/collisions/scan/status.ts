import { join } from 'node:path'
import { fingerprintOf } from './disk.ts'
import { breathe } from './pacing.ts'
import type { Entry } from './trees.ts'
import type { DirtyPath } from './types.ts'

export interface Dirt extends DirtyPath {
  indexed?: Entry
  /** The mode that git sees on disk, if it tracks the path and finds it there. */
  mode?: string
}

export const publicPart = ({ indexed: _indexed, mode: _mode, ...dirty }: Dirt): DirtyPath => dirty

const NO_MODE = '000000'

/** The records of `git status --porcelain=v2`, by their first character. */
const RECORDS: Record<string, RegExp> = {
  1: /^1 (?<x>.)(?<y>.) \S+ \S+ (?<indexMode>\S+) (?<mode>\S+) \S+ (?<id>\S+) (?<path>.*)$/s,
  u: /^u (?<x>.)(?<y>.) (?:\S+ ){4}(?<mode>\S+) (?:\S+ ){3}(?<path>.*)$/s,
  '?': /^\? (?<path>.*)$/s,
  '!': /^! (?<path>.*)$/s,
}

export async function parseStatus(root: string, output: string): Promise<Dirt[]> {
  const dirt = new Map<string, Dirt>()
  for (const record of output.split('\0')) {
    const { x, y, indexMode, mode, id, path } = RECORDS[record.charAt(0)]?.exec(record)?.groups ?? {}
    // Git lists a folder only when it is another checkout, whose files are not this worktree's.
    if (!path || path.endsWith('/')) continue
    await breathe()
    dirt.set(path, {
      path,
      // After `git rm --cached` a path is listed twice: as a staged removal, then as untracked.
      staged: x ? x !== '.' : dirt.has(path),
      unstaged: y !== undefined && y !== '.',
      untracked: x === undefined,
      fingerprint: fingerprintOf(join(root, path)),
      indexed: id && indexMode && indexMode !== NO_MODE ? { mode: indexMode, id } : undefined,
      mode: mode === NO_MODE ? undefined : mode,
    })
  }
  return [...dirt.values()]
}
