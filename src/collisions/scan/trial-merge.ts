import { join } from 'node:path'
import type { Checkout } from '../../base/git.ts'
import { type GitConfig, harmless } from './config.ts'
import { textOf } from './disk.ts'
import type { History } from './history.ts'
import { MARKER_SIZE } from './hunks.ts'
import type { Objects } from './objects.ts'
import { PrivateGit } from './private-git.ts'
import { type Change, type Diff, MODES, type Trees } from './trees.ts'

/** Two trees to merge, and the real commits that are their merge bases. */
export interface Trial {
  trees: [string, string]
  bases: string[]
}

export interface Conflict {
  paths: string[]
  type: string
  /** The blobs involved, by stage: 1 is the base's, 2 and 3 the sides'. */
  stages: (string | undefined)[]
}

export interface Outcome {
  /** The merged tree, with conflict markers in its files. */
  tree: string
  conflicts: Conflict[]
}

const removed = ({ after }: Change) => !after

/** False when git could not find a conflict: no shared file, no file in a folder's place, no folder moved away. */
export function mayConflict(a: Diff, b: Diff): boolean {
  const reaches = (one: Diff, other: Diff) =>
    [...one.files.keys()].some((path) => other.files.has(path) || other.folders.has(path)) ||
    [...one.folders].some(([path, change]) => removed(change) && other.folders.has(path))
  return reaches(a, b) || reaches(b, a)
}

/** Runs git's own merge in a private repository that holds only the objects which the merge will open. */
export class TrialMerger {
  private readonly git: PrivateGit

  constructor(
    dir: string,
    config: GitConfig,
    private readonly objects: Objects,
    private readonly trees: Trees,
    private readonly history: History,
  ) {
    this.git = new PrivateGit(dir).lay({ config: harmless(config) })
  }

  /** Copies in what a trial needs, and returns its line for `merge`. */
  async prepare({ trees, bases }: Trial): Promise<string> {
    const parents = await this.graft(trees, bases, bases.length > 1)
    const sides = [await this.commit(trees[0], parents, 'ours'), await this.commit(trees[1], parents, 'theirs')]
    return `${sides.join(' ')}\n`
  }

  /** One process for all trials. The `.gitattributes` in force, `merge=union` for one, are those of `checkout`. */
  async merge(lines: string[], { root, commonDir }: Checkout): Promise<Outcome[]> {
    const own = textOf(join(commonDir, 'info/attributes')) ?? ''
    this.git.write('info/attributes', `${own}\n* conflict-marker-size=${MARKER_SIZE}\n`)
    return parseOutcomes(await this.git.run(['merge-tree', '--stdin'], { root, input: lines.join('') }))
  }

  /** Makes commits that stand for `bases`, with just enough ancestry for git to merge several of them into one. */
  private async graft(tips: string[], bases: string[], crissCross: boolean): Promise<string[]> {
    const baseTrees = bases.length
      ? await Promise.all(bases.map((base) => this.history.treeOf(base)))
      : [await this.trees.empty()]
    for (const base of baseTrees) {
      await this.trees.copyIn({ mode: MODES.folder, id: base })
      await this.copyChanges(await Promise.all(tips.map((tip) => this.trees.diff(base, tip))), crissCross)
    }
    const [first, second] = bases
    const parents = second ? await this.graft(baseTrees, await this.history.mergeBases(first, second), true) : []
    return Promise.all(baseTrees.map((tree, index) => this.commit(tree, parents, bases[index] ?? 'empty')))
  }

  /** Git opens changed folders, files that both sides changed and, to find renames, files added or removed. */
  private async copyChanges(diffs: Diff[], everything: boolean): Promise<void> {
    const renames = diffs.some((diff) => [...diff.files.values()].some(removed))
    for (const diff of diffs) {
      const opened = ([path, { before, after }]: [string, Change]) =>
        everything || (renames && !(before && after)) || diffs.every((other) => other.files.has(path))
      for (const [, { before, after }] of [...diff.folders, ...[...diff.files].filter(opened)]) {
        if (before) await this.trees.copyIn(before)
        if (after) await this.trees.copyIn(after)
      }
    }
  }

  private commit(tree: string, parents: string[], message: string): Promise<string> {
    const people = ['author', 'committer'].map((role) => `${role} Rostrum <> 1 +0000`)
    const lines = [`tree ${tree}`, ...parents.map((parent) => `parent ${parent}`), ...people, '', message, '']
    return this.objects.add('commit', Buffer.from(lines.join('\n')))
  }
}

/** Git moves a file out of a folder's way by appending the id of its side. */
const withoutSide = (path: string) => path.replace(/~[0-9a-f]{40,64}(_\d+)?$/, '')

function parseOutcomes(output: string): Outcome[] {
  const fields = output.split('\0').values()
  const next = () => fields.next().value ?? ''
  const outcomes: Outcome[] = []
  for (let status = next(); status; status = next()) {
    const outcome: Outcome = { tree: next(), conflicts: [] }
    outcomes.push(outcome)
    const stages = new Map<string, Conflict['stages']>()
    for (let line = next(); line; line = next()) {
      const [, id, stage, path = ''] = /^\d+ (\w+) (\d)\t(.*)$/s.exec(line) ?? []
      stages.set(path, Object.assign(stages.get(path) ?? [], { [Number(stage)]: id }))
    }
    if (status === '1') continue
    const explained = new Set<string>()
    const add = (paths: string[], type: string) => {
      const found = paths.map((path) => stages.get(path)).find(Boolean) ?? []
      outcome.conflicts.push({ paths: [...new Set(paths.map(withoutSide))], type, stages: found })
      for (const path of paths) explained.add(path)
    }
    for (let count = next(); count; count = next()) {
      const paths = Array.from({ length: Number(count) }, next)
      const type = /^CONFLICT ?\((.*)\)/.exec(next())?.[1]
      next()
      // A binary file is reported twice: as binary, then for its contents.
      if (
        type &&
        !(type === 'contents' && outcome.conflicts.at(-1)?.type === 'binary' && explained.has(paths[0] ?? ''))
      )
        add(paths, type)
    }
    for (const path of stages.keys()) if (!explained.has(path)) add([path], 'unmerged')
  }
  return outcomes
}
