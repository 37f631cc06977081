export type Operation = 'rebase' | 'merge' | 'cherry-pick' | 'revert' | 'bisect'

/** A path, relative to the root, that differs from HEAD in the index or on disk. A rename is two of them. */
export interface DirtyPath {
  path: string
  staged: boolean
  unstaged: boolean
  untracked: boolean
  /** Changes whenever the file on disk is written, replaced or removed, and not when it is only staged. */
  fingerprint: string
}

export interface WorktreeState {
  root: string
  /** `host/path` of the remote, or else the common git folder. */
  repository: string
  /** Undefined on a detached head. During a rebase, the branch being rebased. */
  branch?: string
  /** Undefined on an unborn branch. */
  head?: string
  operation?: Operation
  dirty: DirtyPath[]
  /** As people write it: `main` or `origin/main`. */
  defaultBranch?: string
  /** Paths that commits have changed since the merge base with the default branch. */
  committed: string[]
  ahead: number
}

export interface Side {
  /** Undefined when this side is the default branch. */
  root?: string
  branch?: string
}

/** Lines of one side's own version of a file, counted from 1. With `count` 0, it has nothing before line `start`. */
export interface Excerpt {
  start: number
  count: number
  text: string
  truncated: boolean
}

/** The two sides' versions of one place, in the order of `Finding.sides`. */
export type Hunk = [Excerpt, Excerpt]

/** One file, rename or sequence number that two sides disagree about. */
export interface Clash {
  paths: string[]
  /** Git's name for a conflict (`contents`, `modify/delete`, `binary`…), or a few words on the number. */
  what: string
  hunks: Hunk[]
}

export type FindingKind = 'conflict' | 'sequence' | 'counter'

/** Everything of one kind between two sides. */
export interface Finding {
  /** The same for as long as these two sides have a finding of this kind, whatever its paths and lines. */
  key: string
  kind: FindingKind
  repository: string
  /** A worktree, then a sibling or the default branch. */
  sides: [Side, Side]
  /** Complete, whereas `clashes` holds only the first few. */
  paths: string[]
  clashes: Clash[]
  first: { side: 0 | 1; reason: string }
}

/** Something that could not be read or compared. */
export interface Problem {
  root: string
  what: string
  mend: string
}

export interface ScanResult {
  worktrees: WorktreeState[]
  findings: Finding[]
  problems: Problem[]
}

/** What may have changed in a worktree: these files or folders (absolute, or relative to its root), or anything. */
export type Hint = readonly string[] | 'all'
