import { type GitCall, isCertain, literal, type Options, parseOptions, type Word } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { revisionOf } from './git-moves.ts'
import { type Destination, PushResolver, TAGS } from './push-destinations.ts'
import type { Repository } from './repository.ts'
import type { ActionKind } from './types.ts'

const VALUED = '-o -P -m --push-option --repo --receive-pack --exec --prefix'
const ESCALATING = '--force --force-with-lease --no-verify --mirror --prune --all --tags --follow-tags'.split(' ')
const LONG_OPTIONS = [...ESCALATING, '--delete', '--dry-run']

const WHY = {
  delete: 'It deletes a ref on the remote.',
  'force-push': 'It can overwrite commits on the remote.',
  'tag-push': 'A pushed tag is public at once, and often starts a release.',
  'push-default': 'It lands on the default branch or a protected one.',
} satisfies Partial<Record<ActionKind, string>>

/** A change to one ref of a remote, by whatever route. */
export interface RefUpdate {
  remote: string
  ref: string
  /** What is sent, in words; undefined deletes the ref. */
  sent: string | undefined
  source?: string
  forced?: boolean
  lease?: boolean
  protected: boolean
}

/** The action for a ref update; undefined for an ordinary push of an unprotected branch. */
export function refUpdateFinding(update: RefUpdate): Finding | undefined {
  const { remote, ref, sent, source, forced, lease = false } = update
  const isTag = ref.startsWith(TAGS)
  const plain = isTag ? 'tag-push' : update.protected ? 'push-default' : undefined
  const kind = sent === undefined ? 'delete' : forced || lease ? 'force-push' : plain
  if (!kind) return undefined
  const target = `${remote}/${ref.replace(/^refs\/(heads\/)?/, '')}`
  const verb = kind === 'force-push' ? 'force-push' : 'push'
  const name = ref.slice(TAGS.length)
  const summary =
    sent === undefined
      ? `delete ${isTag ? `tag ${name} from ${remote}` : `branch ${target}`}`
      : `${verb} ${isTag ? `${name === '*' ? 'tags' : `tag ${name}`} to ${remote}` : `${sent} to ${target}`}`
  const push = { remote, source, ref, lease: lease && !forced, protected: update.protected }
  return { kind, summary, target, why: WHY[kind], push }
}

export const mayPush = ({ subcommand }: GitCall): boolean => /^(push|send-pack|subtree)$/.test(subcommand)

/** Git accepts any unambiguous start of a long option. */
function unabbreviated(word: Word): Word {
  const name = /^--[\w-]{2,}/.exec(word.text)?.[0]
  const full = name && LONG_OPTIONS.find((option) => option.startsWith(name))
  return full && full !== name ? literal(full) : word
}

/** The arguments of a push, also of `git subtree push`, whose last operand is the remote's branch. */
function pushOptions({ subcommand, args }: GitCall): Options | undefined {
  const options = parseOptions(args.map(unabbreviated), VALUED)
  if (subcommand === 'subtree' && options.operands.shift()?.text !== 'push') return undefined
  const dry = options.has('-n', '--dry-run') && !options.has('--no-dry-run')
  return dry || options.has('-h', '--help') ? undefined : options
}

export function gitPushFindings(call: GitCall, repository: Repository): Finding[] {
  const options = pushOptions(call)
  if (!options) return []
  const resolver = new PushResolver(call, repository)
  const [named = options.value('--repo'), ...refspecs] = options.operands
  const remoteWord = named ?? literal(resolver.defaultRemote())
  if (remoteWord.text === '.') return []
  const remote = remoteNameOf(remoteWord.text, repository)
  // A lone unknown operand, as in `git push $ARGS`, may hold refspecs too.
  const hidden = !remoteWord.known && !refspecs.length && !/remote|url|origin|repo/i.test(remoteWord.text)
  const destinations = resolver.destinations(remote, hidden ? [remoteWord] : refspecs, options)
  const followsTags = options.has('--follow-tags')
  if (followsTags && !options.has('--tags')) destinations.push({ source: 'HEAD', ref: `${TAGS}*`, forced: false })

  const flags = options.given
    .map(([name]) => (name === '-f' ? '--force' : name))
    .filter((name) => ESCALATING.includes(name))
  const certain = [remoteWord, ...refspecs].every((word) => isCertain(word) || !word.known) && remoteWord.known
  const findings: Finding[] = []
  for (const destination of destinations) {
    const { ref, knownStart } = destination
    const forced = destination.forced || flags.includes('--force')
    const sent = /^(HEAD|@)$/.test(destination.source) ? (repository.head() ?? 'HEAD') : destination.source
    const deletes = sent === '' || (flags.includes('--prune') && ref.includes('*'))
    const finding = refUpdateFinding({
      remote,
      ref,
      sent: deletes ? undefined : sent.replace(/^refs\/(heads\/)?\*$/, 'every branch'),
      source: deletes || /[*$`]/.test(sent) ? undefined : revisionOf(destination.source, repository),
      forced,
      lease: flags.includes('--force-with-lease'),
      protected: mayBeProtected(destination, remote, repository),
    })
    if (!finding) continue
    findings.push({
      ...finding,
      flags: forced ? [...flags, '--force'] : flags,
      dir: call.dir,
      unresolved: !certain || knownStart !== undefined || !repository.checkout || ref.includes(' '),
      afterCommit: !deletes && movesSource(sent, repository.head(), repository),
    })
  }
  const merges = options
    .values('-o', '--push-option')
    .find(({ text }) => /^merge_request\.(auto_merge|merge_when)/.test(text))
  if (merges) {
    const target = `${remote}/${repository.head()}`
    const summary = `push ${target} and merge its merge request once the pipeline passes`
    findings.push({ kind: 'merge', summary, target, flags: ['--auto'], dir: call.dir, why: 'It turns on auto-merge.' })
  }
  return findings
}

/** An address is given the name of the remote that has it, and never keeps its credentials. */
function remoteNameOf(remote: string, repository: Repository): string {
  if (!/[/:]/.test(remote)) return remote
  const name = ['origin', 'upstream'].find((each) => repository.config().get(`remote.${each}.url`) === remote)
  return name ?? remote.replace(/^(https?:\/\/)[^/]*@/, '$1')
}

function mayBeProtected({ ref, knownStart }: Destination, remote: string, repository: Repository) {
  const start = knownStart ?? (ref.includes('*') ? ref.slice(0, ref.indexOf('*')) : undefined)
  if (start !== undefined) return repository.mayProtect(start, remote)
  return ref.startsWith('refs/heads/') && repository.isProtected(ref.slice('refs/heads/'.length), remote)
}

function movesSource(source: string, head: string | undefined, { moved, changed }: Repository): boolean {
  const name = source.replace(/^refs\/(heads|tags)\//, '').replace(/[~^].*/, '')
  if (/[*$`]/.test(name) || moved.has('HEAD')) return moved.size > 0
  // `HEAD~1` is read before the line runs, so a switch moves it too.
  return /^(HEAD|@)$/.test(name) ? changed || moved.has(head ?? 'HEAD') : moved.has(name)
}
