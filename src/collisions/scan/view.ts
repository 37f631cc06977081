import { rmSync, statSync, symlinkSync } from 'node:fs'
import { copyFile, rm, utimes } from 'node:fs/promises'
import { join } from 'node:path'
import type { Checkout } from '../../base/git.ts'
import { type GitConfig, harmless, type ReadConfig } from './config.ts'
import { ATTRIBUTES, type Attributes, filtersOf, lfsPointer } from './conversion.ts'
import { fingerprintOf, namesIn, unlessAbsent } from './disk.ts'
import { objectId } from './objects.ts'
import { createQueue } from './pacing.ts'
import { PrivateGit } from './private-git.ts'
import { type Head, readHead } from './refs.ts'
import { type Dirt, parseStatus } from './status.ts'

export interface StatusOptions {
  /** Git's own pathspecs, with their globs and magic. */
  pathspecs?: readonly string[]
  /** The folder that the pathspecs are relative to; the root by default. */
  cwd?: string
  /** Also list ignored files, as untracked: what `git clean -x` would remove. */
  ignored?: boolean
}

export interface Status {
  head: Head
  config: GitConfig
  dirt: Dirt[]
}

// Looking inside a submodule would run git there, under the submodule's own settings.
const STATUS = ['status', '--porcelain=v2', '-z', '--untracked-files=all', '--no-renames', '--ignore-submodules=dirty']

/** A worktree's files, seen through a private git folder that has a copy of its index. */
export class View {
  private readonly git: PrivateGit
  private readonly enqueue = createQueue()
  private laidFor?: GitConfig
  private copiedIndex?: string

  constructor(
    readonly checkout: Checkout,
    readonly dir: string,
    private readonly readConfig: ReadConfig,
  ) {
    this.git = new PrivateGit(dir)
  }

  status({ pathspecs = [], cwd, ignored }: StatusOptions = {}): Promise<Status> {
    return this.enqueue(async () => {
      const { root } = this.checkout
      const config = await this.prepare()
      const head = await readHead(this.checkout)
      this.git.setHead(head.commit)
      // With its lock allowed, git refreshes the private index and need not read the same files next time.
      const env = { GIT_OPTIONAL_LOCKS: '1' }
      const args = [...STATUS, ...(ignored ? ['--ignored'] : []), '--', ...pathspecs]
      const dirt = await parseStatus(root, await this.git.run(args, { root, cwd, env }))
      return { head, config, dirt: await this.withoutUnchangedLfs(dirt, config) }
    })
  }

  attributes(paths: string[]): Promise<Map<string, Attributes>> {
    return this.enqueue(async () => {
      await this.prepare()
      return this.checkAttributes(paths)
    })
  }

  /** Removes the folder once the reads under way have ended. */
  dispose(): Promise<void> {
    return this.enqueue(() => rm(this.dir, { recursive: true, force: true }))
  }

  private async prepare(): Promise<GitConfig> {
    const { gitDir, commonDir } = this.checkout
    const config = await this.readConfig(this.checkout)
    if (config !== this.laidFor) {
      this.git.lay({ config: harmless(config), borrowFrom: [commonDir] })
      const shared = { 'info/exclude': commonDir, 'info/attributes': commonDir, 'info/sparse-checkout': gitDir }
      for (const [name, home] of Object.entries(shared)) {
        rmSync(join(this.dir, name), { force: true })
        symlinkSync(join(home, name), join(this.dir, name))
      }
      this.laidFor = config
    }
    await this.copyIndex()
    return config
  }

  private async copyIndex(): Promise<void> {
    const { gitDir } = this.checkout
    const fingerprint = fingerprintOf(join(gitDir, 'index'))
    if (fingerprint === this.copiedIndex) return
    const indexFiles = async (dir: string) =>
      (await namesIn(dir)).filter((name) => /^(index$|sharedindex\.)/.test(name))
    for (const name of [...(await indexFiles(this.dir)), 'index.lock']) rmSync(join(this.dir, name), { force: true })
    for (const name of await indexFiles(gitDir)) {
      // Git distrusts entries as young as the index itself, so the copy must not look any younger.
      const written = statSync(join(gitDir, name), { throwIfNoEntry: false })?.mtimeMs ?? 0
      const seconds = Math.floor(written / 1000)
      await copyFile(join(gitDir, name), join(this.dir, name))
        .then(() => utimes(join(this.dir, name), seconds, seconds))
        .catch(unlessAbsent)
    }
    this.copiedIndex = fingerprint
  }

  private async checkAttributes(paths: string[]): Promise<Map<string, Attributes>> {
    const found = new Map<string, Attributes>()
    if (!paths.length) return found
    const options = { root: this.checkout.root, input: paths.join('\0') }
    const listing = await this.git.run(['check-attr', '-z', '--stdin', ...ATTRIBUTES], options)
    for (const [, path = '', name = '', value] of listing.matchAll(/([^\0]*)\0([^\0]*)\0([^\0]*)\0/g)) {
      if (value !== 'unspecified') found.set(path, { ...found.get(path), [name]: value })
    }
    return found
  }

  /** With no filter to run, git takes any LFS file that it has to read for modified. */
  private async withoutUnchangedLfs(dirt: Dirt[], config: GitConfig): Promise<Dirt[]> {
    if (!filtersOf(config).has('lfs')) return dirt
    const suspects = dirt.filter(
      (file) => file.unstaged && file.mode?.startsWith('100') && file.mode === file.indexed?.mode,
    )
    const attributes = await this.checkAttributes(suspects.map((file) => file.path))
    for (const file of suspects) {
      if (attributes.get(file.path)?.filter !== 'lfs') continue
      const pointer = await lfsPointer(join(this.checkout.root, file.path)).catch(unlessAbsent)
      file.unstaged = !pointer || objectId(config, 'blob', pointer) !== file.indexed?.id
    }
    return dirt.filter((file) => file.staged || file.unstaged || file.untracked)
  }
}
