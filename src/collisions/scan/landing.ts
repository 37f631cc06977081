import type { Finding, ScanResult, WorktreeState } from './types.ts'

interface Criterion {
  /** Lower goes first. */
  rank: (worktree: WorktreeState, blocked: boolean) => number
  /** Said of the one that goes first. */
  reason: string
}

const size = ({ committed, dirty }: WorktreeState) => new Set([...committed, ...dirty.map(({ path }) => path)]).size

/** The first criterion that tells two worktrees apart decides, so advice on a pair agrees with the whole order. */
const CRITERIA: Criterion[] = [
  { rank: ({ operation }) => Number(operation !== undefined), reason: 'the other is in the middle of a git operation' },
  { rank: (_, blocked) => Number(blocked), reason: 'the other must first catch up with the default branch' },
  { rank: ({ dirty }) => Number(dirty.length > 0), reason: 'its work is all committed' },
  { rank: ({ ahead }) => Number(ahead === 0), reason: 'it has commits, and the other has none yet' },
  { rank: size, reason: 'it changes fewer files' },
  { rank: ({ ahead }) => ahead, reason: 'it has fewer commits' },
]

/** The roots of the worktrees that have a finding against the default branch. */
export const blockedBy = (findings: Pick<Finding, 'sides'>[]) =>
  new Set(findings.filter(({ sides }) => !sides[1].root).map(({ sides }) => sides[0].root))

export function whoGoesFirst(a: WorktreeState, b: WorktreeState, blocked: Set<string | undefined>): Finding['first'] {
  for (const { rank, reason } of CRITERIA) {
    const lead = rank(b, blocked.has(b.root)) - rank(a, blocked.has(a.root))
    if (lead) return { side: lead > 0 ? 0 : 1, reason }
  }
  return { side: a.root < b.root ? 0 : 1, reason: 'they are equally far along, and it comes first by name' }
}

export interface Landing {
  root: string
  branch?: string
  /** Earlier worktrees that it has findings with, and must catch up with once they have landed. */
  after: string[]
  reason: string
}

/** A suggested order for those of a repository's worktrees that have something to land. */
export function landingOrder({ worktrees, findings }: ScanResult, repository: string): Landing[] {
  const blocked = blockedBy(findings)
  const pairs = new Set(
    findings.map(({ sides }) =>
      sides
        .map(({ root }) => root)
        .sort()
        .join('\0'),
    ),
  )
  const order = worktrees
    .filter((worktree) => worktree.repository === repository && size(worktree) > 0)
    .sort((a, b) => (whoGoesFirst(a, b, blocked).side ? 1 : -1))
  return order.map(({ root, branch, defaultBranch }, place) => {
    const collides = (other: WorktreeState) => pairs.has([root, other.root].sort().join('\0'))
    const earlier = order.slice(0, place).filter(collides)
    const names = (list: WorktreeState[]) => list.map((other) => other.branch ?? other.root).join(', ')
    const later = order.slice(place + 1).filter(collides)
    const reasons = [
      blocked.has(root) && `must catch up with ${defaultBranch}`,
      earlier.length && `must catch up after ${names(earlier)}`,
      later.length && `goes before ${names(later)}`,
    ].filter(Boolean)
    return {
      root,
      branch,
      after: earlier.map((other) => other.root),
      reason: reasons.join('; ') || 'collides with nothing',
    }
  })
}
