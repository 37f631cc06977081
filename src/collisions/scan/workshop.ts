import { join } from 'node:path'
import { Comparer, type Plan, type Verdict, type Version } from './compare.ts'
import type { GitConfig } from './config.ts'
import { History } from './history.ts'
import { Objects } from './objects.ts'
import { breathe } from './pacing.ts'
import { Recent } from './recent.ts'
import { Snapshots } from './snapshot.ts'
import { Trees } from './trees.ts'
import { type Outcome, type Trial, TrialMerger } from './trial-merge.ts'
import type { Sighting } from './worktree.ts'

export interface Pairing {
  versions: [Version, Version]
  againstDefault: boolean
  /** The worktree on the first side. */
  host: Sighting
}

/** `unrelated` when the two sides share no history. */
export type Ruling = Verdict | 'unrelated' | Error

const keyOf = ({ versions, againstDefault }: Pairing) =>
  `${againstDefault}${versions.map(({ tree, commit, fork }) => tree + commit + fork).join()}`

/** One repository's folder in the private store, with every cache that depends on it. All of it can be made again. */
export class Workshop {
  readonly history: History
  readonly trees: Trees
  readonly snapshots: Snapshots
  private readonly comparer: Comparer
  private readonly merger: TrialMerger
  private readonly verdicts = new Recent<Verdict>(20_000)

  constructor(
    readonly dir: string,
    clones: string[],
    config: GitConfig,
  ) {
    const objects = new Objects(join(dir, 'merges/objects'), config)
    this.history = new History(join(dir, 'history'), clones, config)
    this.trees = new Trees(objects, this.history.reader)
    this.snapshots = new Snapshots(objects, this.trees)
    this.comparer = new Comparer(objects, this.trees, this.history)
    this.merger = new TrialMerger(join(dir, 'merges'), config, objects, this.trees, this.history)
  }

  /** Merges only the pairs not seen before, and those in one process. A failure is the ruling of its own pair alone. */
  async rule(pairings: Pairing[]): Promise<Map<Pairing, Ruling>> {
    const rulings = new Map<Pairing, Ruling>()
    const open: Pairing[] = []
    for (const pairing of pairings) {
      await breathe()
      const known = this.verdicts.get(keyOf(pairing))
      if (known) rulings.set(pairing, known)
      else open.push(pairing)
    }
    if (open.length) await this.ruleTogether(open, rulings)
    return rulings
  }

  private async ruleTogether(pairings: Pairing[], rulings: Map<Pairing, Ruling>): Promise<void> {
    try {
      await this.history.prefetch(pairings.flatMap(({ versions }) => ancestryQuestions(versions)))
      const plans = new Map<Pairing, Plan>()
      for (const pairing of pairings) {
        await breathe()
        const plan = await this.comparer.plan(pairing.versions, pairing.againstDefault)
        if (plan) plans.set(pairing, plan)
        else rulings.set(pairing, 'unrelated')
      }
      const outcomes = await this.merge(plans)
      for (const [pairing, plan] of plans) {
        await breathe()
        const verdict = await this.comparer.judge(plan, outcomes, pairing.host.view, pairing.host.status.config)
        rulings.set(pairing, verdict)
        // What was missing may be fetched, so doubt is not kept.
        if (!verdict.unsure.size) this.verdicts.set(keyOf(pairing), verdict)
      }
    } catch (error) {
      const half = pairings.length >> 1
      if (!half) for (const pairing of pairings) rulings.set(pairing, error as Error)
      else for (const part of [pairings.slice(0, half), pairings.slice(half)]) await this.ruleTogether(part, rulings)
    }
  }

  private async merge(plans: Map<Pairing, Plan>): Promise<Map<Trial, Outcome>> {
    const lines = new Map<Trial, string>()
    let host: Sighting | undefined
    for (const [pairing, { trial, control }] of plans) {
      await breathe()
      for (const one of [trial, control?.trial]) if (one) lines.set(one, await this.merger.prepare(one))
      if (trial) host ??= pairing.host
    }
    if (!host) return new Map()
    const distinct = [...new Set(lines.values())]
    const outcomes = await this.merger.merge(distinct, host.view.checkout)
    if (outcomes.length !== distinct.length) throw new Error('git merge-tree answered in an unknown format')
    const byLine = new Map(distinct.map((line, index) => [line, outcomes[index] as Outcome]))
    return new Map([...lines].map(([trial, line]) => [trial, byLine.get(line) as Outcome]))
  }
}

function ancestryQuestions([a, b]: Pairing['versions']): [string | undefined, string | undefined][] {
  if (a.fork === b.fork || !b.fork) return [[a.commit, b.commit]]
  return [
    [a.commit, b.commit],
    [a.fork, b.fork],
    [a.commit, b.fork],
    [a.fork, b.commit],
  ]
}
