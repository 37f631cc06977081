import { realpathSync } from 'node:fs'
import { basename, join } from 'node:path'
import { configStamp } from './config.ts'
import { covers, fingerprintOf, inside } from './disk.ts'
import { repositoryId } from './identity.ts'
import { readHead } from './refs.ts'
import type { Hint } from './types.ts'
import type { Status, View } from './view.ts'

/** What was last seen of a worktree. The same object comes back for as long as nothing has changed. */
export interface Sighting {
  root: string
  view: View
  repository: string
  /** The real path of the common git folder. */
  clone: string
  status: Status
}

/** Git matches every path against every pathspec, so a long list costs more than none. */
const MAX_HINTED_PATHS = 100
const AFFECTS_OTHER_PATHS = new Set(['.gitignore', '.gitattributes', '.gitmodules'])

/** Follows one worktree from scan to scan, asking git only about what may have changed. */
export class Worktree {
  private stamp?: string
  private last?: Promise<Sighting>

  constructor(
    private readonly root: string,
    readonly view: View,
  ) {}

  /** A failure is remembered too, so that a broken worktree starts no process until something changes. */
  async look(hint: Hint = []): Promise<Sighting> {
    const { checkout } = this.view
    const stamp = JSON.stringify([
      await readHead(checkout),
      fingerprintOf(join(checkout.gitDir, 'index')),
      configStamp(checkout),
    ])
    const paths = stamp === this.stamp ? this.narrow(hint) : undefined
    this.stamp = stamp
    if (!this.last || paths?.length !== 0) this.last = this.read(paths, this.last)
    return this.last
  }

  /** The hinted paths, relative to the root; undefined when everything must be looked at. */
  private narrow(hint: Hint): string[] | undefined {
    if (hint === 'all' || hint.length > MAX_HINTED_PATHS) return undefined
    const paths = hint.flatMap((path) => inside(this.root, path) ?? [])
    return paths.some((path) => !path || AFFECTS_OTHER_PATHS.has(basename(path))) ? undefined : paths
  }

  private async read(paths: string[] | undefined, last: Promise<Sighting> | undefined): Promise<Sighting> {
    const { root, view } = this
    const before = paths && (await last?.catch(() => undefined))
    const status = await view.status(before && { pathspecs: paths.map((path) => `:(literal)${path}`) })
    if (before) {
      const fresh = new Set(status.dirt.map(({ path }) => path))
      const kept = before.status.dirt.filter(
        ({ path }) => !fresh.has(path) && !paths.some((hinted) => covers(hinted, path)),
      )
      status.dirt = status.dirt.concat(kept)
    }
    status.dirt.sort((a, b) => (a.path < b.path ? -1 : 1))
    const repository = repositoryId(view.checkout, status.config)
    return { root, view, repository, clone: realpathSync(view.checkout.commonDir), status }
  }
}
