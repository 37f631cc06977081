import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { RostrumError } from '../../base/errors.ts'
import { type GitConfig, harmless } from './config.ts'
import { textOf } from './disk.ts'
import { ObjectReader } from './object-reader.ts'
import { PrivateGit } from './private-git.ts'
import { Recent } from './recent.ts'
import type { Tip } from './refs.ts'

type Pair = [string | undefined, string | undefined]

/** Keeps a command line far below the smallest limit, macOS's. */
const RANGES_PER_PROCESS = 1500

const rangeOf = (pair: Pair) => pair.toSorted().join('...')

/** The commits of all clones of one repository, read together. */
export class History {
  readonly reader: ObjectReader
  private readonly git: PrivateGit
  private readonly trees = new Recent<string>(5000)
  private readonly bases = new Recent<string[]>(50_000)
  private readonly distances = new Recent<number>(5000)

  constructor(
    dir: string,
    private readonly clones: string[],
    config: GitConfig,
  ) {
    this.git = new PrivateGit(dir).lay({ config: harmless(config), borrowFrom: clones })
    this.reader = new ObjectReader(this.git)
  }

  /** Tells git where shallow clones end, unless another clone has the history beyond. */
  async markShallowEnds(): Promise<void> {
    rmSync(join(this.git.dir, 'shallow'), { force: true })
    const ends: string[] = []
    for (const commit of this.clones.flatMap((dir) => textOf(join(dir, 'shallow'))?.match(/\w+/g) ?? [])) {
      const headers = (await this.reader.read(commit))?.toString().split('\n\n')[0]
      const parents = headers?.match(/(?<=^parent )\w+/gm) ?? []
      const sizes = await Promise.all(parents.map((parent) => this.reader.size(parent)))
      if (sizes.includes(undefined)) ends.push(`${commit}\n`)
    }
    if (ends.length) this.git.write('shallow', ends.join(''))
  }

  treeOf(commit: string): Promise<string> {
    return this.trees.obtain(commit, async () => {
      const tree = /^tree (\w+)/.exec((await this.reader.read(commit))?.toString() ?? '')?.[1]
      if (!tree) throw new RostrumError('missing', `commit ${commit.slice(0, 7)} cannot be read`)
      return tree
    })
  }

  /** Finds the merge bases of many pairs in one process, for `mergeBases` to answer from. */
  async prefetch(pairs: Pair[]): Promise<void> {
    const unknown = pairs.filter(([a, b]) => a && b && a !== b).map(rangeOf)
    const ranges = [...new Set(unknown)].filter((range) => !this.bases.get(range))
    for (let at = 0; at < ranges.length; at += RANGES_PER_PROCESS) {
      const batch = ranges.slice(at, at + RANGES_PER_PROCESS)
      // For `A...B`, git prints B, A, and then each merge base after a caret.
      const answers = [...(await this.git.run(['rev-parse', ...batch])).matchAll(/\w+\n\w+\n((?:\^\w+\n)*)/g)]
      for (const [index, range] of batch.entries()) this.bases.set(range, answers[index]?.[1]?.match(/\w+/g) ?? [])
    }
  }

  async mergeBases(...pair: Pair): Promise<string[]> {
    const [a, b] = pair
    if (!a || !b) return []
    if (a === b) return [a]
    await this.prefetch([pair])
    return this.bases.get(rangeOf(pair)) ?? []
  }

  /** The first tip, unless a later one has all its commits and more. */
  async newest(tips: Tip[]): Promise<Tip | undefined> {
    let [best] = tips
    for (const tip of tips) {
      if (best && best.commit !== tip.commit && (await this.mergeBases(best.commit, tip.commit))[0] === best.commit)
        best = tip
    }
    return best
  }

  /** For each head, the number of its commits that `tip` lacks. */
  async ahead(heads: string[], tip: string): Promise<Map<string, number>> {
    const unknown = heads.filter((head) => head !== tip && this.distances.get(head + tip) === undefined)
    if (unknown.length) {
      const listing = await this.git.run(['rev-list', '--parents', ...unknown, `^${tip}`])
      const parents = new Map(listing.split('\n').map((line) => [line.split(' ')[0], line.split(' ').slice(1)]))
      for (const head of unknown) {
        const own = new Set(parents.has(head) ? [head] : [])
        for (const commit of own)
          for (const parent of parents.get(commit) ?? []) if (parents.has(parent)) own.add(parent)
        this.distances.set(head + tip, own.size)
      }
    }
    return new Map(heads.map((head) => [head, this.distances.get(head + tip) ?? 0]))
  }
}
