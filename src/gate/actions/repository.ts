import { join } from 'node:path'
import { type Checkout, gitText } from '../../base/git.ts'
import { checkoutAt, exists, matchesWildcard, readGitConfig, readText } from '../../shell/index.ts'
import { lazy, rulesAt } from './finding.ts'
import type { GateContext } from './types.ts'

const LARGEST_PACKED_REFS = 64 * 1024 * 1024

/** A branch whose name is not known but which is no protected one, such as a PR's. No real branch can be called so. */
export const SOME_FEATURE_BRANCH = 'the checked-out branch'

/** One worktree as a command would find it: what is on disk, changed by the earlier parts of the line. */
export class Repository {
  readonly config = lazy(() => readGitConfig(this.checkout, this.context))
  /** The refs that the line makes, each with the revision that it starts at. */
  readonly created = new Map<string, string | undefined>()
  /** The branches that the line moves, with 'HEAD' for a detached or unknown one. */
  readonly moved = new Set<string>()
  /** The line has switched branch. */
  changed = false
  pushed = false
  /** Where HEAD has been on this line, latest last: a branch, 'HEAD' when detached, undefined when unknown. */
  readonly heads: (string | undefined)[] = []
  /** Each ref, with the ref that it points to if it is symbolic. */
  private reftable: Map<string, string> | undefined
  private readonly packedRefs = lazy(() => this.gitFile('packed-refs', LARGEST_PACKED_REFS) ?? '')

  constructor(
    readonly dir: string | undefined,
    readonly checkout: Checkout | undefined,
    private readonly context: GateContext,
  ) {}

  /** Asks git for the refs of a repository that keeps them in a binary table. All others are read from their files. */
  async load(): Promise<this> {
    const { checkout } = this
    if (!checkout || this.reftable || !exists(join(checkout.commonDir, 'reftable'))) return this
    const [refs = '', head = ''] = await Promise.all([
      gitText(checkout.root, ['for-each-ref', '--format=%(refname) %(symref)']),
      gitText(checkout.root, ['symbolic-ref', '-q', 'HEAD']),
    ])
    this.reftable = new Map(`HEAD ${head}\n${refs}`.split('\n').map((line) => line.split(' ') as [string, string]))
    return this
  }

  /** The folder is known and holds no repository, so git would fail there. */
  get isAbsent(): boolean {
    return this.dir !== undefined && !this.dir.includes('*') && !this.checkout && !this.heads.length
  }

  /** The line has changed what is checked out. */
  get hasMoved(): boolean {
    return this.changed || this.moved.size > 0
  }

  head(back = 0): string | undefined {
    if (back < this.heads.length) return this.heads.at(-1 - back)
    if (back > this.heads.length || !this.checkout) return undefined
    return this.symbolicRef('HEAD')?.replace('refs/heads/', '') ?? 'HEAD'
  }

  hasRef(ref: string): boolean {
    if (this.created.has(ref)) return true
    if (!this.checkout || ref.includes('..')) return false
    if (this.reftable) return this.reftable.has(ref)
    return this.gitFile(ref) !== undefined || this.packedRefs().includes(` ${ref}\n`)
  }

  defaultBranch(remote: string): string | undefined {
    const prefix = `refs/remotes/${remote}/`
    return this.symbolicRef(`${prefix}HEAD`)?.slice(prefix.length)
  }

  isProtected(branch: string, remote = 'origin'): boolean {
    return this.protectedPatterns(remote).some((pattern) => matchesWildcard(pattern, branch))
  }

  /** Whether a ref of which only the start is known could be a protected branch. */
  mayProtect(start: string, remote: string): boolean {
    return this.protectedPatterns(remote).some((pattern) => {
      const fixed = `refs/heads/${pattern.replace(/\*.*/, '')}`
      return fixed.startsWith(start) || (pattern.includes('*') && start.startsWith(fixed))
    })
  }

  /** "acme/shop", from the address of the remote that gh and glab would use. */
  hostedName(): string | undefined {
    const config = this.config()
    const remotes = ['upstream', 'github', 'origin']
    const chosen = remotes.find((name) => config.get(`remote.${name}.gh-resolved`) === 'base')
    const url = (chosen ? [chosen] : remotes).map((name) => config.get(`remote.${name}.url`)).find(Boolean)
    return url && !/^([./]|file:)/.test(url) ? hostedNameOf(url) : undefined
  }

  private protectedPatterns(remote: string): string[] {
    const usual = this.defaultBranch(remote) ?? this.defaultBranch('origin')
    return ['main', 'master', ...(usual ? [usual] : []), ...rulesAt(this.context, this.dir).protectedBranches]
  }

  private gitFile(name: string, largest?: number): string | undefined {
    if (!this.checkout) return undefined
    return readText(join(name === 'HEAD' ? this.checkout.gitDir : this.checkout.commonDir, name), largest)
  }

  private symbolicRef(name: string): string | undefined {
    if (this.reftable) return this.reftable.get(name) || undefined
    return /^ref: (.+)/.exec(this.gitFile(name) ?? '')?.[1]
  }
}

/** A repository's address or name in one spelling. The host is kept unless it is the public GitHub or GitLab. */
export const hostedNameOf = (address: string): string =>
  address
    .toLowerCase()
    .replace(/^(\w+:\/\/)?([^@/]*@)?/, '')
    .replace(/:(\d+\/)?/, '/')
    .replace(/^(www\.)?(github|gitlab)\.com\/|(\.git)?\/?$/g, '')

/** The repositories that one command line touches. */
export class Repositories {
  private readonly byRoot = new Map<string | undefined, Repository>()
  private readonly byDir = new Map<string | undefined, Repository>()

  constructor(private readonly context: GateContext) {}

  at(dir: string | undefined): Repository {
    const seen = this.byDir.get(dir)
    if (seen) return seen
    const checkout = dir === undefined ? undefined : checkoutAt(dir)
    const root = checkout?.root ?? dir
    const repository = this.byRoot.get(root) ?? new Repository(root, checkout, this.context)
    this.byRoot.set(root, repository)
    this.byDir.set(dir, repository)
    return repository
  }

  /** A clone or a worktree that the line makes. */
  add(dir: string | undefined, head: string | undefined, sharing?: Checkout): void {
    const repository = new Repository(dir, sharing, this.context)
    repository.heads.push(head)
    if (dir !== undefined) this.byDir.set(dir, repository)
  }
}
