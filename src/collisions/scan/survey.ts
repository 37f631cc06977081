import { createHash } from 'node:crypto'
import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { MAX_CLASHES, type Verdict, type Version } from './compare.ts'
import { blockedBy, whoGoesFirst } from './landing.ts'
import { breathe } from './pacing.ts'
import { problemOf } from './problems.ts'
import type { Tip } from './refs.ts'
import { publicPart } from './status.ts'
import type { Finding, FindingKind, Problem, ScanResult, Side, WorktreeState } from './types.ts'
import type { Pairing, Ruling, Workshop } from './workshop.ts'
import type { Sighting } from './worktree.ts'

interface Member {
  sighting: Sighting
  state: WorktreeState
  version: Version
}

interface Match extends Pairing {
  sides: [Side, Side]
  ours: WorktreeState
  /** Undefined for the default branch. */
  theirs?: WorktreeState
}

/** What a worktree says of itself, before its history is read. */
export function stateOf({ root, repository, status: { head, dirt } }: Sighting): WorktreeState {
  const { branch, commit, operation } = head
  return { root, repository, branch, head: commit, operation, dirty: dirt.map(publicPart), committed: [], ahead: 0 }
}

/** Compares the worktrees of one repository with each other and with the default branch, the newest of `tips`. */
export async function survey(workshop: Workshop, sightings: Sighting[], tips: Tip[]): Promise<ScanResult> {
  const { history } = workshop
  const tip = await history.newest(tips)
  const result: ScanResult = { worktrees: [], findings: [], problems: [] }
  const members = await snapshotAll(workshop, sightings, tip, result)
  const trunk = tip && {
    side: { branch: tip.branch },
    version: { tree: await history.treeOf(tip.commit), commit: tip.commit },
  }

  const matches: Match[] = []
  const sideOf = ({ root, branch }: WorktreeState): Side => ({ root, branch })
  for (const [index, { sighting: host, state: ours, version }] of members.entries()) {
    await breathe()
    if (trunk) {
      matches.push({
        host,
        ours,
        sides: [sideOf(ours), trunk.side],
        versions: [version, trunk.version],
        againstDefault: true,
      })
    }
    for (const { state: theirs, version: other } of members.slice(index + 1)) {
      matches.push({
        host,
        ours,
        theirs,
        sides: [sideOf(ours), sideOf(theirs)],
        versions: [version, other],
        againstDefault: false,
      })
    }
  }

  const rulings = await workshop.rule(matches)
  const found: [Match, Omit<Finding, 'first'>][] = []
  const problems = new Map<string, Problem>()
  for (const match of matches) {
    await breathe()
    const ruling = rulings.get(match) as Ruling
    for (const problem of problemsOf(match, ruling)) problems.set(problem.root + problem.what, problem)
    if (ruling === 'unrelated' || ruling instanceof Error) continue
    for (const finding of findingsOf(match, ruling)) found.push([match, finding])
  }
  const blocked = blockedBy(found.map(([, finding]) => finding))
  for (const [{ ours, theirs }, finding] of found) {
    await breathe()
    const first = theirs ? whoGoesFirst(ours, theirs, blocked) : { side: 1 as const, reason: 'it has already landed' }
    result.findings.push({ ...finding, first })
  }
  result.problems.push(...problems.values())
  return result
}

/** Adds every worktree's state to `result`, and returns those that could be read. */
async function snapshotAll(workshop: Workshop, sightings: Sighting[], tip: Tip | undefined, result: ScanResult) {
  const { history, trees, snapshots } = workshop
  const members: Member[] = []
  const attempt = (root: string, job: () => Promise<void>) =>
    job().catch((error) => void result.problems.push(problemOf(root, 'compare this worktree', error)))

  for (const sighting of sightings) {
    const state = { ...stateOf(sighting), defaultBranch: tip?.branch }
    result.worktrees.push(state)
    await attempt(sighting.root, async () => {
      await breathe()
      const commit = sighting.status.head.work
      const committed = commit ? await history.treeOf(commit) : await trees.empty()
      const { tree, problems } = await snapshots.take(sighting.view, sighting.status, committed)
      result.problems.push(...problems)
      members.push({ sighting, state, version: { tree, commit } })
    })
  }
  if (!tip) return members

  const heads = members.flatMap(({ version }) => version.commit ?? [])
  await history.prefetch(heads.map((head) => [head, tip.commit]))
  const ahead = await history.ahead(heads, tip.commit)
  for (const { state, version } of members) {
    await attempt(state.root, async () => {
      const [fork] = await history.mergeBases(version.commit, tip.commit)
      if (!fork || !version.commit) return
      const { files } = await trees.diff(await history.treeOf(fork), await history.treeOf(version.commit))
      version.fork = fork
      state.committed = [...files.keys()].sort()
      state.ahead = ahead.get(version.commit) ?? 0
    })
  }
  return members
}

function findingsOf({ ours, sides }: Match, { clashes }: Verdict): Omit<Finding, 'first'>[] {
  return (Object.keys(clashes) as FindingKind[])
    .filter((kind) => clashes[kind].length)
    .map((kind) => ({
      key: `${kind}-${createHash('sha256')
        .update(sides.map(({ root }) => root).join('\0'))
        .digest('hex')
        .slice(0, 16)}`,
      kind,
      repository: ours.repository,
      sides,
      paths: [...new Set(clashes[kind].flatMap(({ paths }) => paths))].sort(),
      clashes: clashes[kind].slice(0, MAX_CLASHES),
    }))
}

function problemsOf({ host, sides, againstDefault, versions }: Match, ruling: Ruling): Problem[] {
  const { root } = host
  const other = sides[1].root ?? sides[1].branch
  if (ruling instanceof Error) return [problemOf(root, `try a merge with ${other}`, ruling)]
  if (ruling !== 'unrelated') {
    return [...ruling.unsure].map(([path, why]) => ({
      root,
      what: `${path} also changed in ${other}, and was not compared: ${why}.`,
      mend: 'Compare the two versions yourself before merging.',
    }))
  }
  // An orphan branch such as gh-pages is never merged; a shallow clone only hides the common history.
  if (!againstDefault || !versions[0].commit || !existsSync(join(host.clone, 'shallow'))) return []
  return [
    {
      root,
      what: `This shallow clone has no commit in common with ${other}, so they are not compared.`,
      mend: 'Run `git fetch --unshallow`.',
    },
  ]
}
