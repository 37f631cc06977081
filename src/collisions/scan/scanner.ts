import { randomUUID } from 'node:crypto'
import { rm } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import type { Clock } from '../../base/clock.ts'
import { RostrumError } from '../../base/errors.ts'
import { findCheckout, gitText } from '../../base/git.ts'
import { createConfigReader } from './config.ts'
import { namesIn } from './disk.ts'
import { createQueue, inParallel } from './pacing.ts'
import { problemOf } from './problems.ts'
import { Repository, uncompared } from './repository.ts'
import { type Restored, type Save, Saves } from './saves.ts'
import { listStashes, type Stash } from './stashes.ts'
import { publicPart } from './status.ts'
import type { DirtyPath, Hint, Problem, ScanResult } from './types.ts'
import { type StatusOptions, View } from './view.ts'
import { type Sighting, Worktree } from './worktree.ts'

export interface ScannerOptions {
  /** A folder for this scanner alone. Only saves outlive the process. */
  storeDir: string
  now?: Clock
  /** What `prune` leaves on disk: this much for saves, and as much again for trial merges. */
  maxBytes?: number
}

export interface Scanner {
  /**
   * The whole picture for `roots`, the tops of all worktrees now in play. A worktree is looked at again when it is
   * new, is named in `changed`, or its HEAD or index has moved. Calls queue behind each other. Treat results as frozen.
   */
  scan(roots: readonly string[], changed?: ReadonlyMap<string, Hint>): Promise<ScanResult>
  /** Fresh from git, without waiting for a scan to end. Throws when git cannot say. */
  status(root: string, options?: StatusOptions): Promise<DirtyPath[]>
  stashes(root: string): Promise<Stash[]>
  /** Copies files or folders, as they are on disk, into the private store. Returns the id to restore them by. */
  save(root: string, paths: readonly string[]): Promise<string>
  saves(): Promise<Save[]>
  /** Whatever it would overwrite is saved first. `into` is another root to restore to. */
  restore(id: string, paths?: readonly string[], into?: string): Promise<Restored>
  prune(): Promise<void>
}

/** `git merge-tree --stdin` is this young. */
const OLDEST_GIT = [2, 39] as const
const PARALLEL_LOOKS = 4

export function createScanner({ storeDir, now = Date.now, maxBytes = 512 * 2 ** 20 }: ScannerOptions): Scanner {
  const workDir = resolve(storeDir, 'work')
  const saves = new Saves(resolve(storeDir, 'saves'), now)
  const readConfig = createConfigReader()
  const enqueue = createQueue()
  const worktrees = new Map<string, Worktree>()
  const repositories = new Map<string, Repository>()
  let inPlay = new Set<string>()
  let oldGit: Promise<string | undefined> | undefined

  function worktreeAt(root: string): Worktree {
    const checkout = findCheckout(root)
    // A deleted worktree that was nested in another checkout must not be taken for that one.
    if (checkout?.root !== resolve(root)) {
      worktrees.delete(root)
      throw new RostrumError(
        'missing',
        `there is no git worktree at ${root}`,
        'If it was moved, run `git worktree repair` in its new place.',
      )
    }
    const known = worktrees.get(root)
    if (known?.view.checkout.gitDir === checkout.gitDir) return known
    const worktree = new Worktree(root, new View(checkout, join(workDir, randomUUID()), readConfig))
    worktrees.set(root, worktree)
    return worktree
  }

  async function scan(roots: string[], changed: ReadonlyMap<string, Hint>): Promise<ScanResult> {
    const sightings = new Map<string, Sighting>()
    const unread = new Map<string, Problem>()
    await inParallel(roots, PARALLEL_LOOKS, async (root) => {
      try {
        // Nobody was reporting changes while it was out of play.
        sightings.set(root, await worktreeAt(root).look(inPlay.has(root) ? changed.get(root) : 'all'))
      } catch (error) {
        unread.set(root, problemOf(root, 'read this worktree', error))
      }
    })
    inPlay = new Set(roots)

    const groups = new Map<string, [Sighting, ...Sighting[]]>()
    for (const sighting of roots.flatMap((root) => sightings.get(root) ?? [])) {
      if (!groups.get(sighting.repository)?.push(sighting)) groups.set(sighting.repository, [sighting])
    }
    for (const id of repositories.keys()) if (!groups.has(id)) repositories.delete(id)
    const parts: ScanResult[] = []
    for (const [id, group] of groups) parts.push(await scanRepository(id, group))
    return {
      worktrees: parts.flatMap((part) => part.worktrees),
      findings: parts.flatMap((part) => part.findings),
      problems: [...roots.flatMap((root) => unread.get(root) ?? []), ...parts.flatMap((part) => part.problems)],
    }
  }

  async function scanRepository(id: string, group: [Sighting, ...Sighting[]]): Promise<ScanResult> {
    oldGit ??= versionIfTooOld()
    const version = await oldGit
    if (version) {
      const what = `Git ${version} is too old for trial merges, so conflicts are not looked for.`
      return uncompared(group, (root) => ({
        root,
        what,
        mend: `Install git ${OLDEST_GIT.join('.')} or later, and restart Rostrum.`,
      }))
    }
    const repository = repositories.get(id) ?? new Repository(workDir)
    repositories.set(id, repository)
    return repository.scan(group)
  }

  async function prune(): Promise<void> {
    for (const [root, { view }] of worktrees) {
      if (inPlay.has(root)) continue
      worktrees.delete(root)
      await view.dispose()
    }
    for (const repository of repositories.values()) {
      if ((await repository.bytes()) > maxBytes / repositories.size) await repository.clear()
    }
    const names = await namesIn(workDir)
    const used = new Set(
      [...[...worktrees.values()].map(({ view }) => view), ...repositories.values()].map(({ dir }) => dir),
    )
    for (const name of names)
      if (!used.has(join(workDir, name))) await rm(join(workDir, name), { recursive: true, force: true })
    await saves.prune(maxBytes)
  }

  return {
    scan(roots, changed) {
      const [distinct, hints] = [[...new Set(roots)].sort(), new Map(changed)]
      return enqueue(() => scan(distinct, hints))
    },
    status: async (root, options) => (await worktreeAt(root).view.status(options)).dirt.map(publicPart),
    stashes: listStashes,
    save: (root, paths) => saves.save(resolve(root), paths),
    saves: () => saves.list(),
    restore: (id, paths, into) => saves.restore(id, paths, into),
    prune: () => enqueue(prune),
  }
}

async function versionIfTooOld(): Promise<string | undefined> {
  const [version, major, minor] = /(\d+)\.(\d+)/.exec((await gitText('/', ['version'])) ?? '') ?? []
  return (Number(major) - OLDEST_GIT[0] || Number(minor) - OLDEST_GIT[1]) < 0 ? version : undefined
}
