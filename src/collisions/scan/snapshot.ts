import { readFileSync } from 'node:fs'
import { readFile, readlink } from 'node:fs/promises'
import { join } from 'node:path'
import { SECOND } from '../../base/clock.ts'
import { codeOf } from '../../base/errors.ts'
import { findCheckout } from '../../base/git.ts'
import { type GitConfig, isOff } from './config.ts'
import { type Attributes, asStored, filtersOf, lfsPointer, mayBeConverted } from './conversion.ts'
import { statOf } from './disk.ts'
import { MAX_FILE_BYTES, type Objects } from './objects.ts'
import { breathe } from './pacing.ts'
import { Recent } from './recent.ts'
import { readHead } from './refs.ts'
import type { Dirt } from './status.ts'
import { type Entry, MODES, TOO_LARGE, type Trees } from './trees.ts'
import type { Problem } from './types.ts'
import type { Status, View } from './view.ts'

export interface Snapshot {
  tree: string
  problems: Problem[]
}

/** More than this is a build or dependency folder that nobody has ignored yet. */
const MAX_UNTRACKED = 5000
/** On a coarse file system, a file this young can change again and keep its fingerprint. */
const SETTLED_MS = 2 * SECOND
const SMALL_FILE_BYTES = 64 * 1024
const NEEDS_ATTRIBUTES = Symbol()

/** Builds the tree that `git add -A` would, without an index. */
export class Snapshots {
  private readonly taken = new WeakMap<Status, Snapshot>()
  private readonly settled = new Recent<Entry>(50_000)

  constructor(
    private readonly objects: Objects,
    private readonly trees: Trees,
  ) {}

  async take(view: View, status: Status, headTree: string): Promise<Snapshot> {
    const snapshot = this.taken.get(status) ?? (await this.build(view, status, headTree))
    this.taken.set(status, snapshot)
    return snapshot
  }

  private async build(view: View, { head, config, dirt }: Status, headTree: string): Promise<Snapshot> {
    const { root } = view.checkout
    if (head.operation) {
      // The files now hold other people's commits, and perhaps conflict markers.
      const what = `A ${head.operation} is in progress, so only committed work is compared.`
      return { tree: headTree, problems: [{ root, what, mend: `Finish or abort the ${head.operation}.` }] }
    }
    const { files, problems } = comparable(root, dirt)
    const edits: [string, Entry | undefined][] = []
    const store = async (file: Dirt, attributes?: Attributes) => {
      await breathe()
      const entry = await this.entryOf(root, file, config, attributes).catch(async (error) => {
        if (!codeOf(error)) throw error
        const why = `it could not be read (${codeOf(error)})`
        return { mode: MODES.file, id: await this.objects.addStandIn(why, root + file.fingerprint) }
      })
      if (entry !== NEEDS_ATTRIBUTES) edits.push([file.path, entry])
      return entry !== NEEDS_ATTRIBUTES
    }
    const undecided: Dirt[] = []
    for (const file of files) if (!(await store(file))) undecided.push(file)
    if (undecided.length) {
      const attributes = await view.attributes(undecided.map((file) => file.path))
      for (const file of undecided) await store(file, attributes.get(file.path) ?? {})
    }
    return { tree: await this.trees.overlay(headTree, edits), problems }
  }

  private async entryOf(root: string, file: Dirt, config: GitConfig, attributes?: Attributes) {
    if (!file.unstaged && !file.untracked) return file.indexed
    const path = join(root, file.path)
    if (file.mode === MODES.submodule) return submoduleEntry(path, file)
    const stat = file.mode || file.untracked ? statOf(path) : undefined
    if (stat?.isSymbolicLink()) {
      return { mode: MODES.link, id: await this.objects.add('blob', await readlink(path, 'buffer')) }
    }
    if (!stat?.isFile()) return undefined
    const key = path + file.fingerprint
    const known = this.settled.get(key)
    if (known) return known
    const executable = stat.mode & 0o100n && !isOff(config, 'core.filemode')
    const mode = file.mode ?? (executable ? MODES.executable : MODES.file)
    const id = await this.blobOf(path, Number(stat.size), file, config, attributes)
    if (id === NEEDS_ATTRIBUTES) return id
    if (Date.now() - Number(stat.ctimeMs) > SETTLED_MS) this.settled.set(key, { mode, id })
    return { mode, id }
  }

  /** Attributes cost a process, so they are asked for only when they could matter. */
  private async blobOf(path: string, size: number, file: Dirt, config: GitConfig, attributes?: Attributes) {
    const filters = filtersOf(config)
    if (filters.size && !attributes) return NEEDS_ATTRIBUTES
    const filter = filters.has(attributes?.filter ?? '') ? attributes?.filter : undefined
    if (filter === 'lfs') return this.objects.add('blob', await lfsPointer(path))
    const standIn = (why: string) => this.objects.addStandIn(why, path + file.fingerprint)
    if (filter) return standIn(`git stores it through the filter "${filter}", which Rostrum does not run`)
    if (attributes?.['working-tree-encoding']) return standIn('git stores it in another encoding')
    if (size > MAX_FILE_BYTES) return standIn(TOO_LARGE)
    const content = size < SMALL_FILE_BYTES ? readFileSync(path) : await readFile(path)
    if (!mayBeConverted(content)) return this.objects.add('blob', content)
    if (!attributes) return NEEDS_ATTRIBUTES
    const indexed = async () => file.indexed && this.trees.blob(file.indexed.id)
    return this.objects.add('blob', await asStored(content, attributes, config, indexed))
  }
}

async function submoduleEntry(path: string, { indexed }: Dirt): Promise<Entry | undefined> {
  const checkout = findCheckout(path)
  const id = checkout?.root === path && (await readHead(checkout)).commit
  return id ? { mode: MODES.submodule, id } : indexed
}

function comparable(root: string, dirt: Dirt[]): { files: Dirt[]; problems: Problem[] } {
  const problems: Problem[] = []
  const misnamed = (file: Dirt) => file.path.includes('\uFFFD') && !statOf(join(root, file.path))
  const example = dirt.find(misnamed)
  if (example) {
    const what = `Changes to ${JSON.stringify(example.path)} are not compared: its name is not UTF-8.`
    problems.push({ root, what, mend: 'Rename the file, or commit it.' })
  }
  const files = dirt.filter((file) => !misnamed(file))
  const untracked = files.filter((file) => file.untracked)
  if (untracked.length <= MAX_UNTRACKED) return { files, problems }

  const top = (file: Dirt) => file.path.slice(0, file.path.indexOf('/') + 1)
  const counts = new Map<string, number>()
  for (const file of untracked) counts.set(top(file), (counts.get(top(file)) ?? 0) + 1)
  const crowded = new Set<string>()
  let left = untracked.length
  for (const [folder, count] of [...counts].sort((a, b) => b[1] - a[1])) {
    if (left <= MAX_UNTRACKED) break
    left -= count
    crowded.add(folder)
    const what = `${count} untracked files in ${folder || './'} are too many to compare.`
    problems.push({ root, what, mend: 'Add them to .gitignore, or commit them.' })
  }
  return { files: files.filter((file) => !file.untracked || !crowded.has(top(file))), problems }
}
