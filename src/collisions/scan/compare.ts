import { type GitConfig, subsections } from './config.ts'
import { isBinary, isLfsPointer } from './conversion.ts'
import { includes, mayHoldCounter, type Revision, revise, sameRenumbering } from './counters.ts'
import type { History } from './history.ts'
import { locate, type MarkedFile, parseMarkers } from './hunks.ts'
import { linesOf } from './line-diff.ts'
import type { Objects } from './objects.ts'
import { breathe } from './pacing.ts'
import { Recent } from './recent.ts'
import { sequenceClashes, stepsIn } from './sequences.ts'
import type { Diff, Trees } from './trees.ts'
import { type Conflict, mayConflict, type Outcome, type Trial } from './trial-merge.ts'
import type { Clash, FindingKind } from './types.ts'
import type { View } from './view.ts'

/** A worktree's snapshot, or the default branch. */
export interface Version {
  tree: string
  commit?: string
  /** Its merge base with the default branch. Undefined for the default branch itself. */
  fork?: string
}

export interface Verdict {
  clashes: Record<FindingKind, Clash[]>
  /** Why each of these files, which both sides changed, could not be merged as the user's git would. */
  unsure: Map<string, string>
}

/** What is known of a pair before any merge. */
export interface Plan {
  /** Each side's changes since the pair's merge base. */
  diffs: [Diff, Diff]
  /** The changes that each side made itself, without those it inherited from the default branch. */
  own: [Diff, Diff]
  againstDefault: boolean
  /** Absent when git could not find a conflict. */
  trial?: Trial
  /** When one side forked later: the same merge, with that side's own work taken out. */
  control?: { later: 0 | 1; trial: Trial }
}

export const MAX_CLASHES = 20
const MAX_HUNKS = 5
/** Lines are compared on the event loop. Larger files still get their verdict from git. */
const MAX_TEXT_BYTES = 2 * 2 ** 20

/** Decides what two versions hold against each other. */
export class Comparer {
  private readonly revisions = new Recent<Revision>(2000)
  private readonly steps = new WeakMap<Diff, ReturnType<typeof stepsIn>>()

  constructor(
    private readonly objects: Objects,
    private readonly trees: Trees,
    private readonly history: History,
  ) {}

  /** Undefined when the two share no history. */
  async plan(versions: [Version, Version], againstDefault: boolean): Promise<Plan | undefined> {
    const [a, b] = versions
    const bases = await this.history.mergeBases(a.commit, b.commit)
    if (!bases.length && (a.commit || b.commit)) return undefined
    const since = async (commit: string | undefined, { tree }: Version) =>
      this.trees.diff(commit ? await this.history.treeOf(commit) : await this.trees.empty(), tree)
    const diffs: Plan['diffs'] = [await since(bases[0], a), await since(bases[0], b)]
    const own: Plan['own'] = [await since(a.fork ?? bases[0], a), await since(b.fork ?? bases[0], b)]
    const plan: Plan = { diffs, own, againstDefault }
    if (a.tree === b.tree || !(bases.length > 1 || mayConflict(...diffs))) return plan
    // A sibling with no work of its own is the default branch over again.
    if (!againstDefault && own.some((diff) => !diff.files.size)) return plan
    plan.trial = { trees: [a.tree, b.tree], bases }

    if (!a.fork || !b.fork || a.fork === b.fork) return plan
    const later = (await this.history.mergeBases(a.fork, b.fork))[0] === a.fork ? 1 : 0
    const fork = later ? b.fork : a.fork
    const trees: Trial['trees'] = [a.tree, b.tree]
    trees[later] = await this.history.treeOf(fork)
    const controlBases = await this.history.mergeBases((later ? a : b).commit, fork)
    return { ...plan, control: { later, trial: { trees, bases: controlBases } } }
  }

  async judge(plan: Plan, outcomes: Map<Trial, Outcome>, view: View, config: GitConfig): Promise<Verdict> {
    const outcome = plan.trial && outcomes.get(plan.trial)
    const control = plan.control && outcomes.get(plan.control.trial)
    const conflicts = outcome?.conflicts ?? []
    const drivers = await driversOf(conflicts, view, config)
    const verdict: Verdict = {
      clashes: { conflict: [], sequence: this.sequences(plan), counter: [] },
      unsure: new Map(),
    }
    // The earlier side adds nothing to what the later one started from: it was squashed or picked, and has landed.
    if (plan.control && !control?.conflicts.length && control?.tree === plan.control.trial.trees[plan.control.later]) {
      return verdict
    }
    const found = verdict.clashes.conflict
    for (const conflict of conflicts) {
      await breathe()
      const { paths, type, stages } = conflict
      const [path = ''] = paths
      const inherited = control?.conflicts.some((other) => other.type === type && other.paths.join() === paths.join())
      if (inherited && !paths.some((one) => plan.own[plan.control?.later ?? 0].files.has(one))) continue
      const driver = type === 'contents' || type === 'binary' ? drivers.get(path) : undefined
      // `true` is the usual way to say "keep ours", and never fails.
      if (driver === 'true') continue
      const doubt = driver
        ? 'it has its own merge driver, which Rostrum does not run'
        : stages.map((id) => id && this.objects.standIns.get(id)).find(Boolean)
      if (doubt) {
        verdict.unsure.set(path, doubt)
        continue
      }
      const marked = await this.marked(outcome, conflict, inherited || found.length < MAX_CLASHES)
      if (inherited && marked.regions.length) {
        const theirs = new Set((await this.marked(control, conflict, true)).regions.map(textOfRegion))
        marked.regions = marked.regions.filter((region) => !theirs.has(textOfRegion(region)))
        if (!marked.regions.length) continue
      }
      marked.regions.splice(MAX_HUNKS)
      const hunks = marked.regions.length
        ? locate(marked, [await this.lines(stages[2]), await this.lines(stages[3])])
        : []
      found.push({ paths, what: type, hunks })
    }
    if (plan.trial) verdict.clashes.counter = await this.counters(plan)
    return verdict
  }

  private async marked(outcome: Outcome | undefined, { type, paths }: Conflict, wanted: boolean): Promise<MarkedFile> {
    const entry = wanted && type === 'contents' && outcome && (await this.trees.entryAt(outcome.tree, paths[0] ?? ''))
    return parseMarkers(entry ? textLines(await this.objects.read(entry.id)) : [])
  }

  private async lines(blob: string | undefined): Promise<string[]> {
    return blob ? textLines(await this.trees.blob(blob)) : []
  }

  private sequences({ diffs, own }: Plan): Clash[] {
    const added = (side: 0 | 1) => {
      const diff = diffs[side]
      const steps =
        this.steps.get(diff) ?? stepsIn([...diff.files].flatMap(([path, { before }]) => (before ? [] : path)))
      this.steps.set(diff, steps)
      return new Map([...steps].filter(([path]) => own[side].files.has(path)))
    }
    return sequenceClashes(added(0), added(1))
  }

  private async counters({ diffs, own, control, againstDefault }: Plan): Promise<Clash[]> {
    const clashes: Clash[] = []
    for (const [path, { before, after: ours }] of diffs[0].files) {
      const theirs = diffs[1].files.get(path)?.after
      if (!before || !ours || !theirs || ours.id === theirs.id || !mayHoldCounter(path)) continue
      if (!own.every(({ files }) => files.has(path))) continue
      if (![before, ours, theirs].every(({ mode }) => mode.startsWith('100'))) continue
      const revision = (id: string) =>
        this.revisions.obtain(before.id + id, async () => revise(await this.lines(before.id), await this.lines(id)))
      const [a, b] = [await revision(ours.id), await revision(theirs.id)]
      // A branch that was squashed or picked into the default branch meets its own change there.
      if (againstDefault && (includes(a, b) || includes(b, a))) continue
      const atFork = control && own[control.later].files.get(path)?.before
      const hunks = sameRenumbering(a, b, atFork && (await revision(atFork.id))).slice(0, MAX_HUNKS)
      if (hunks.length) clashes.push({ paths: [path], what: 'both make the same change to a number', hunks })
    }
    return clashes
  }
}

const textOfRegion = (region: MarkedFile['regions'][number]) => JSON.stringify(region.map(({ lines }) => lines))

const textLines = (content?: Buffer) =>
  content && content.length <= MAX_TEXT_BYTES && !isBinary(content) && !isLfsPointer(content) ? linesOf(content) : []

/** The command that the user's git would merge each conflicting file with, where there is one. */
async function driversOf(
  conflicts: Conflict[],
  view: View,
  config: GitConfig,
): Promise<Map<string, string | undefined>> {
  const drivers = subsections(config, 'merge', 'driver')
  if (!drivers.size || !conflicts.length) return new Map()
  const attributes = await view.attributes(conflicts.flatMap(({ paths }) => paths))
  return new Map([...attributes].map(([path, { merge }]) => [path, drivers.get(merge ?? '')]))
}
