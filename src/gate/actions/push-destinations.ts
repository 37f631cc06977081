import { type GitCall, gitCallOf, literal, matchesWildcard, type Options, type Word } from '../../shell/index.ts'
import type { Repository } from './repository.ts'

const HEADS = 'refs/heads/'
export const TAGS = 'refs/tags/'
/** Branches are seldom named like this, and a release tag may be made by a tool earlier on the line. */
const VERSION = /^v?\d+\.\d+\.\d+([-+][\w.]+)?$|^v\d+(\.\d+)?$|^v\$|@\d+\.\d+/

/** One ref that a push would change. */
export interface Destination {
  /** As it was written, or the current branch; '' deletes the ref. */
  source: string
  /** The full ref; it may hold `*`, or the source text of an unknown part. */
  ref: string
  /** The resolved start of `ref`, when the rest is unknown. */
  knownStart?: string
  forced: boolean
}

/** Works out where a push lands, as git does from its arguments and its settings. */
export class PushResolver {
  constructor(
    private readonly call: GitCall,
    private readonly repository: Repository,
  ) {}

  setting(key: string): string | undefined {
    const given = this.call.config.findLast(([name]) => name.toLowerCase() === key.toLowerCase())
    return given?.[1] ?? this.repository.config().get(key)
  }

  defaultRemote(): string {
    const branch = this.repository.head()
    const keys = [`branch.${branch}.pushRemote`, 'remote.pushDefault', `branch.${branch}.remote`]
    return keys.map((key) => this.setting(key)).find(Boolean) ?? 'origin'
  }

  destinations(remote: string, refspecs: Word[], options: Options): Destination[] {
    const every = (prefix: string, forced = false) => ({ source: `${prefix}*`, ref: `${prefix}*`, forced })
    const mirrors = options.has('--mirror') || this.setting(`remote.${remote}.mirror`) === 'true'
    if (mirrors) return [every('refs/', true)]
    const found: Destination[] = options.has('--all', '--branches') ? [every(HEADS)] : []
    for (const [index, refspec] of refspecs.entries()) {
      if (refspec.text === 'tag' && refspecs[index + 1]) continue
      const isTag = refspecs[index - 1]?.text === 'tag'
      const destination = this.ofRefspec(refspec, remote, isTag)
      if (destination) found.push(options.has('-d', '--delete') ? { ...destination, source: '' } : destination)
    }
    if (options.has('--tags')) found.push(every(TAGS))
    if (!found.length && !refspecs.length) found.push(...this.byDefault(remote))
    return found
  }

  private configuredRefspecs(remote: string): string[] {
    const key = `remote.${remote}.push`
    const given = this.call.config.filter(([name]) => name === key).map(([, value]) => value)
    return [...this.repository.config().all(key), ...given]
  }

  private byDefault(remote: string): Destination[] {
    const configured = this.configuredRefspecs(remote)
    const mode = this.setting('push.default') ?? 'simple'
    const refspecs = configured.length ? configured : mode === 'matching' ? [':'] : undefined
    if (refspecs) {
      const found = refspecs.map((text) => this.ofRefspec(literal(text), remote, false))
      return found.filter((destination) => destination !== undefined)
    }
    const branch = this.repository.head()
    if (mode === 'nothing' || branch === 'HEAD') return []
    if (branch === undefined) return this.toUnknownBranch()
    // Under `simple`, git refuses an upstream of another name. The attempt still aims at that branch.
    const upstream = mode === 'current' ? undefined : this.upstreamOf(branch, remote)
    return [{ source: branch, ref: upstream ?? HEADS + branch, forced: false }]
  }

  private toUnknownBranch(): Destination[] {
    const knownStart = this.repository.isAbsent ? undefined : HEADS
    return [{ source: 'HEAD', ref: `${HEADS}HEAD`, knownStart, forced: false }]
  }

  private upstreamOf(branch: string, remote: string): string | undefined {
    return this.setting(`branch.${branch}.remote`) === remote ? this.setting(`branch.${branch}.merge`) : undefined
  }

  private ofRefspec(word: Word, remote: string, isTag: boolean): Destination | undefined {
    const forced = word.text.startsWith('+')
    const refspec = this.withCurrentBranch(word)
    const text = refspec.text.slice(forced ? 1 : 0)
    if (text === ':') return { source: `${HEADS}*`, ref: `${HEADS}*`, forced }
    const colon = text.lastIndexOf(':')
    const source = colon < 0 ? text : text.slice(0, colon)
    let name = text.slice(colon + 1)
    if (colon < 0 && (name === 'HEAD' || name === '@')) {
      const branch = this.repository.head()
      if (branch === undefined) return this.toUnknownBranch().map((each) => ({ ...each, forced }))[0]
      name = HEADS + branch
    } else if (colon < 0) {
      name = this.mapped(name, remote) ?? name
    }
    const ref = this.qualified(name, source, isTag)
    const unknownLength = refspec.text.length - refspec.head.length
    // An unknown source leaves a literal destination after its colon certain.
    if (refspec.known || (colon >= 0 && !/[$`)}]/.test(name))) return { source, ref, forced }
    return { source, ref, forced, knownStart: ref.slice(0, Math.max(ref.length - unknownLength, HEADS.length)) }
  }

  /** Where the settings send a branch that is named without a destination. */
  private mapped(branch: string, remote: string): string | undefined {
    for (const refspec of this.configuredRefspecs(remote)) {
      const [from = '', to] = refspec.replace(/^\+/, '').split(':')
      const full = from.startsWith('refs/') ? from : HEADS + from
      if (to && matchesWildcard(full, HEADS + branch)) return to.replace('*', (HEADS + branch).slice(full.indexOf('*')))
    }
    return /^(upstream|tracking)$/.test(this.setting('push.default') ?? '')
      ? this.upstreamOf(branch, remote)
      : undefined
  }

  private qualified(name: string, source: string, isTag: boolean): string {
    if (name.startsWith('refs/')) return name
    if (/^(heads|tags)\//.test(name)) return `refs/${name}`
    if (isTag || source.startsWith(TAGS)) return TAGS + name
    if (this.repository.hasRef(HEADS + name)) return HEADS + name
    return (VERSION.test(name) || this.repository.hasRef(TAGS + name) ? TAGS : HEADS) + name
  }

  /** Fills in `$(git branch --show-current)` and its like. */
  private withCurrentBranch(word: Word): Word {
    const asked = !word.known && word.from.length === 1 && word.from[0] ? gitCallOf(word.from[0]) : undefined
    const question = asked && [asked.subcommand, ...asked.args.map(({ text }) => text).sort()].join(' ')
    const asksForBranch =
      /^(branch --show-current|rev-parse --abbrev-ref (HEAD|@)|symbolic-ref (--quiet )?--short (-q )?HEAD)$/
    if (!asksForBranch.test(question ?? '') || asked?.dir !== this.call.dir) return word
    const branch = this.repository.isAbsent ? 'HEAD' : this.repository.head()
    const text = word.text.replace(/\$\(git [^()]*\)|`git [^`]*`/g, () => branch ?? '$')
    return text.includes('$') ? word : literal(text)
  }
}
