import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { join } from 'node:path'
import { harmless } from './config.ts'
import { filesAt, fingerprintOf } from './disk.ts'
import { problemOf } from './problems.ts'
import { defaultTips, type Tip } from './refs.ts'
import { stateOf, survey } from './survey.ts'
import type { Problem, ScanResult } from './types.ts'
import { Workshop } from './workshop.ts'
import type { Sighting } from './worktree.ts'

/** The worktrees' own states, for when they cannot be compared. */
export const uncompared = (sightings: Sighting[], problem: (root: string) => Problem): ScanResult => ({
  worktrees: sightings.map(stateOf),
  findings: [],
  problems: sightings.map(({ root }) => problem(root)),
})

/** Follows one repository from scan to scan, and surveys it again only when something has moved. */
export class Repository {
  private open?: { setup: string; workshop: Workshop }
  private last?: { stamp: string; sightings: Sighting[]; result: ScanResult }

  constructor(private readonly workDir: string) {}

  get dir(): string | undefined {
    return this.open?.workshop.dir
  }

  async scan(sightings: [Sighting, ...Sighting[]]): Promise<ScanResult> {
    const clones = new Map(sightings.map((sighting) => [sighting.clone, sighting]))
    const dirs = [...clones.keys()].sort()
    const { config } = sightings[0].status
    const setup = JSON.stringify([dirs, dirs.map((dir) => fingerprintOf(join(dir, 'shallow'))), harmless(config)])
    let stamp = ''
    let result: ScanResult
    try {
      const tips = await candidateTips([...clones.values()])
      stamp = setup + JSON.stringify(tips)
      const { last } = this
      const same =
        last?.sightings.length === sightings.length && last.sightings.every((one, at) => one === sightings[at])
      if (same && last.stamp === stamp) return last.result
      if (this.open?.setup !== setup) {
        await this.clear()
        this.open = { setup, workshop: new Workshop(join(this.workDir, randomUUID()), dirs, config) }
        await this.open.workshop.history.markShallowEnds()
      }
      result = await survey(this.open.workshop, sightings, tips)
    } catch (error) {
      result = uncompared(sightings, (root) => problemOf(root, "read the repository's history", error))
    } finally {
      this.open?.workshop.history.reader.close()
    }
    this.last = { stamp, sightings, result }
    return result
  }

  async bytes(): Promise<number> {
    let total = 0
    if (this.dir) for await (const [, stat] of filesAt(this.dir)) total += stat.blocks * 512
    return total
  }

  /** Frees the disk space. The last result stands until something changes. */
  async clear(): Promise<void> {
    const { dir, open } = this
    open?.workshop.history.reader.close()
    this.open = undefined
    if (dir) await rm(dir, { recursive: true, force: true })
  }
}

/** Among several clones only what was pushed has landed: one clone's own default branch is that clone's work. */
async function candidateTips(clones: Sighting[]): Promise<Tip[]> {
  const known = await Promise.all(clones.map(({ view, status }) => defaultTips(view.checkout, status.config)))
  const tips = known.flatMap((list) => (clones.length > 1 ? list.slice(0, 1) : list))
  return tips.sort((a, b) => Number(b.remote) - Number(a.remote))
}
