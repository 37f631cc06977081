import { createHash } from 'node:crypto'
import { lstat, readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { orAfter } from '../base/deadline.ts'
import { type Checkout, currentBranch, findCheckout, gitText } from '../base/git.ts'
import { withTilde } from '../base/paths.ts'
import { count, fenced } from '../base/text.ts'
import type { Scope } from '../cards/card.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import { SHIPS_THE_TREE } from './actions/command.ts'
import type { Action, MergeDetail, PushDetail } from './actions/index.ts'
import { type PullRequest, viewPullRequest } from './hosts.ts'
import { victimsOf } from './victims.ts'

/** The state in which an action was approved. If any of it differs, so does the action. */
export interface Pin {
  flags: string[]
  commit?: string
  /** What a force-push would overwrite. */
  over?: string
  /** A digest of the uncommitted work, for what ships it. */
  tree?: string
  /** A digest of the whole call, where the parsed action does not say all that it will do. */
  exact?: string
  /** Other sessions whose processes a kill would reach. */
  reaches?: string[]
}

/** Where to look for evidence that an action had no effect. */
export type Trace =
  | { push: { root: string; remote: string; ref: string; commit?: string; before?: string; forced: boolean } }
  | { merge: { host: MergeDetail['host']; repo: string; number: string } }

/** A held action with the facts of this moment. */
export interface Subject {
  action: Action
  /** A digest of what is done to what, whatever the commit or the flags. */
  identity: string
  pin: Pin
  /** In plain words, for the card's heading. */
  summary: string
  /** Markdown paragraphs for the card. */
  details: string[]
  scope: Scope
  /** A class of harmless cases that it belongs to, for which one rule may stand. */
  offer?: Scope
  trace?: Trace
  /** What the work that it lands collides with. No standing rule covers that. */
  collisions: string[]
  /** Another session could change what it will do while a dialog is open. */
  exposed: boolean
  /** For a merge that does not name its repository, number and head: the same merge with them. */
  rewrite?: { command: string; complete: boolean; slow?: boolean }
}

export interface Surroundings {
  session: Session
  call: Call
  cwd: string
  /** The other live sessions. */
  others: Session[]
  sessionOfProcess(pid: number): Session | undefined
  /** What a worktree's work collides with, in sentences. */
  collisionsOf(root: string | undefined, session: Session, commit?: string): string[]
  rescan(): Promise<unknown>
  dirtyPaths(root: string): Promise<{ path: string; fingerprint: string }[]>
}

/** The hook has two seconds in all. */
const HOST_PATIENCE_MS = 1200
const MOST_LISTED = 12
const LARGEST_HASHED = 2 ** 22

const digest = (value: string | Buffer) => createHash('sha256').update(value).digest('hex').slice(0, 32)
export const short = (commit = '') => commit.slice(0, 7)

const commitAt = (root: string, revision: string) =>
  gitText(root, ['rev-parse', '-q', '--verify', '--end-of-options', `${revision}^{commit}`])
const linesOf = async (root: string, ...args: string[]) =>
  (await gitText(root, args, { timeoutMs: 1000 }))?.split('\n').filter(Boolean) ?? []
const commitsIn = (root: string, ...range: string[]) =>
  linesOf(root, 'log', '--no-show-signature', '--format=%h %s', '-n', '1000', ...range, '--')

const listed = (lines: string[]) =>
  fenced(
    [
      ...lines.slice(0, MOST_LISTED),
      ...(lines.length > MOST_LISTED ? [`… and ${lines.length - MOST_LISTED} more`] : []),
    ].join('\n'),
  )

type Facts = Partial<Omit<Subject, 'pin'>> & { pin?: Partial<Pin> }

const checkoutsOf = (sessions: Session[]) => sessions.flatMap(({ cwd }) => (cwd && findCheckout(cwd)) || [])

async function pushFacts(
  action: Action,
  push: PushDetail,
  checkout: Checkout,
  { others }: Surroundings,
): Promise<Facts> {
  const { root, commonDir } = checkout
  const { remote, ref, source } = push
  const branch = ref.startsWith('refs/heads/') ? ref.slice('refs/heads/'.length) : undefined
  const [commit, before] = await Promise.all([
    source && commitAt(root, source),
    branch && commitAt(root, `refs/remotes/${remote}/${branch}`),
  ])
  const siblings = checkoutsOf(others).filter((other) => other.commonDir === commonDir)
  const forced = action.kind === 'force-push'
  const trace =
    ref.includes('*') || action.unresolved ? undefined : { push: { root, remote, ref, commit, before, forced } }

  if (action.kind === 'delete') {
    const unmerged = before ? await commitsIn(root, before, '--not', `--exclude=${remote}/${branch}`, '--remotes') : []
    const details = unmerged.length
      ? [`${count(unmerged.length, 'commit')} on no other remote branch:`, listed(unmerged)]
      : []
    return { pin: { commit: before }, details, trace }
  }
  if (ref.includes('*') || !commit) {
    const refs = await linesOf(
      root,
      'for-each-ref',
      '--sort=-creatordate',
      '--format=%(objectname:short) %(refname:short)',
      ref.startsWith('refs/tags/') ? 'refs/tags' : 'refs/heads',
    )
    return {
      pin: { commit: commit ?? (await commitAt(root, 'HEAD')), tree: digest(refs.toSorted().join()) },
      details: ['It may send any of these:', listed(refs)],
      exposed: siblings.length > 0,
    }
  }

  const [sent, lost, stat] = await Promise.all([
    before ? commitsIn(root, `${before}..${commit}`) : commitsIn(root, commit, '--not', `--remotes=${remote}`),
    before && forced ? commitsIn(root, `${commit}..${before}`) : [],
    before
      ? linesOf(
          root,
          'diff',
          '--no-ext-diff',
          '--no-textconv',
          '--stat=72',
          `--stat-count=${MOST_LISTED}`,
          `${before}${forced ? '..' : '...'}${commit}`,
          '--',
        )
      : [],
  ])
  const own = currentBranch(checkout) === branch && [branch, 'HEAD'].includes(source)
  const onlyLease = push.lease && !push.protected && !action.unresolved && action.flags.length === 1
  const shared = siblings.some((other) => other.root === root || currentBranch(other) === branch)
  return {
    pin: { commit, over: forced ? before : undefined },
    summary: branch
      ? `${forced ? 'force-push' : 'push'} ${count(sent.length, 'commit')} (${short(commit)}) to ${action.target}`
      : `${action.summary} (${short(commit)})`,
    details: [
      ...(sent.length ? [listed(sent)] : []),
      ...(stat.length ? [fenced(stat.join('\n'))] : []),
      ...(lost.length ? [`**It takes ${count(lost.length, 'commit')} off ${action.target}:**`, listed(lost)] : []),
    ],
    trace,
    exposed: siblings.some((other) => other.root === root || ![currentBranch(checkout), 'HEAD'].includes(source)),
    offer:
      onlyLease && own && !shared
        ? wide('own-lease', 'wants to push with a lease to its own unprotected branch')
        : undefined,
  }
}

const wide = (kind: string, label: string): Scope => ({ kind, label, target: '', repository: '', irreversible: true })

/** Look-ups that outlasted their hook, kept for the call's next try. */
const slowLookups = new Map<string, Promise<PullRequest | undefined>>()

async function lookUp(...args: Parameters<typeof viewPullRequest>): Promise<{ pr?: PullRequest; slow?: boolean }> {
  const key = args.join(' ')
  const lookup = slowLookups.get(key) ?? viewPullRequest(...args)
  const found = await orAfter(
    HOST_PATIENCE_MS,
    lookup.then((pr) => ({ pr })),
  )
  if (found) slowLookups.delete(key)
  else if (!slowLookups.has(key)) {
    slowLookups.set(key, lookup)
    setTimeout(() => slowLookups.get(key) === lookup && slowLookups.delete(key), 60_000).unref()
  }
  return found ?? { slow: true }
}

async function mergeFacts(action: Action, merge: MergeDetail, checkout: Checkout | undefined): Promise<Facts> {
  const [, inferred, mark = '#', selected = ''] = /^([^#!]*)([#!])(.*)$/.exec(action.target) ?? []
  const repo = merge.repo ?? (inferred || undefined)
  const selector = selected === 'current-branch' ? checkout && currentBranch(checkout) : selected
  const lookup = repo && selector ? await lookUp(merge.host, repo, selector) : {}
  const { pr } = lookup
  const number = merge.number ?? (/^\d+$/.test(pr?.number ?? '') ? pr?.number : undefined)
  const local =
    !merge.head && !pr?.head && !lookup.slow && checkout && !action.afterCommit
      ? await commitAt(checkout.root, 'HEAD')
      : undefined
  const commit = merge.head ?? (pr?.head || local)
  const target = repo && number ? `${repo}${mark}${number}` : action.target
  return {
    identity: `merge ${target}`,
    pin: { commit, exact: undefined },
    summary: `${action.summary.replace(action.target, target)}${commit ? ` at ${short(commit)}` : ''}`,
    details: [
      ...(pr ? [[pr.title, pr.base && `into ${pr.base}`, pr.size, pr.url].filter(Boolean).join(' · ')] : []),
      ...(pr?.commits.length ? [listed(pr.commits)] : []),
      ...(pr?.head && commit && !pr.head.startsWith(commit)
        ? [`**Its head is now ${short(pr.head)}**, so the host will refuse this merge.`]
        : []),
      ...(local
        ? [
            `The host could not be asked, so ${short(local)} is the head of the session's checkout. The merge fails if that is not the request's head.`,
          ]
        : []),
    ],
    trace: repo && number ? { merge: { host: merge.host, repo, number } } : undefined,
    exposed: false,
    rewrite:
      merge.repo && merge.number && merge.head
        ? undefined
        : {
            command: merge.pinned(repo ?? 'OWNER/REPO', number ?? 'NUMBER', commit ?? 'HEAD_COMMIT'),
            complete: Boolean(repo && number && commit),
            slow: lookup.slow,
          },
  }
}

/** The commit, and the content of the uncommitted work: a build that rewrites a file unchanged voids nothing. */
async function treeFacts({ root }: Checkout, { dirtyPaths, others }: Surroundings): Promise<Facts> {
  const [commit, head, dirty] = await Promise.all([
    commitAt(root, 'HEAD'),
    commitsIn(root, '-n', '1', 'HEAD'),
    dirtyPaths(root),
  ])
  const contents: string[] = []
  for (const { path, fingerprint } of dirty) {
    const stat = contents.length < 500 ? await lstat(join(root, path)).catch(() => undefined) : undefined
    contents.push(
      path,
      stat?.isFile() && stat.size <= LARGEST_HASHED ? digest(await readFile(join(root, path))) : fingerprint,
    )
  }
  return {
    pin: { commit, tree: digest(JSON.stringify(contents)) },
    details: [
      ...(head.length ? [`At commit ${head[0]}`] : []),
      ...(dirty.length
        ? [`**With ${count(dirty.length, 'uncommitted file')}:**`, listed(dirty.map(({ path }) => path))]
        : ['Nothing is uncommitted.']),
    ],
    exposed: checkoutsOf(others).some((other) => other.root === root),
  }
}

async function killFacts(action: Action, around: Surroundings): Promise<Facts> {
  const victims = action.kill && (await victimsOf(action.kill, around.sessionOfProcess))
  if (!victims) return { exposed: around.others.length > 0 }
  const reaches = [
    ...new Set(
      victims.flatMap(({ owner }) =>
        owner && owner.key !== around.session.key
          ? owner.company === around.session.company
            ? owner.name
            : `#${owner.key}`
          : [],
      ),
    ),
  ].sort()
  const onlyOwn =
    victims.length > 0 && victims.every(({ owner, pid }) => owner?.key === around.session.key && pid !== owner.pid)
  return {
    pin: { reaches },
    details: victims.length
      ? [
          'It matches now:',
          listed(
            victims.map(({ pid, owner, command }) =>
              owner && owner.company !== around.session.company
                ? `${pid} (another company's session)`
                : `${pid} (${owner?.name ?? 'no session'}) ${command}`,
            ),
          ),
        ]
      : ['It matches no process now.'],
    exposed: action.kill?.pattern !== undefined && around.others.length > 0,
    offer:
      onlyOwn && !action.unresolved
        ? wide('own-kill', 'wants to kill by a pattern that matches only its own processes')
        : undefined,
  }
}

/** Gathers the fresh facts that an action's card shows and its grant is pinned to. */
export async function subjectOf(action: Action, around: Surroundings): Promise<Subject> {
  const { kind, target, flags, push, merge, paths } = action
  const dir = action.dir ?? around.cwd
  const checkout = findCheckout(dir)
  const shipsTree = SHIPS_THE_TREE.has(kind) || ((kind === 'merge' || action.scripted) && !merge)
  const scanned = kind === 'merge' || kind === 'push-default' ? around.rescan() : undefined
  const facts = merge
    ? await mergeFacts(action, merge, checkout)
    : checkout && shipsTree
      ? await treeFacts(checkout, around)
      : checkout && push
        ? await pushFacts(action, push, checkout, around)
        : kind === 'kill'
          ? await killFacts(action, around)
          : { details: paths ? [listed(paths)] : [] }

  await scanned
  const { tool } = around.call
  // What `find` deletes depends on tests that the paths do not show.
  const whole =
    paths?.some((path) => /\*\*|\?\*/.test(path)) ||
    action.afterWrites ||
    action.unresolved ||
    action.scripted ||
    kind === 'shared-state' ||
    (tool.kind === 'mcp' && !merge)
  // Paths, processes and pull requests are the same from anywhere.
  const place = paths || merge || kind === 'kill' ? '' : push ? (checkout?.root ?? dir) : dir
  const identity = facts.identity ?? `${kind} ${target} ${place}`
  const exact = whole ? digest(JSON.stringify(tool)) : undefined
  const label = `wants to ${action.summary}${flags.length ? ` with ${flags.join(' ')}` : ''}`
  return {
    ...{ action, summary: action.summary, exposed: false },
    scope: {
      kind,
      label,
      repository: place,
      irreversible: true,
      target: digest(JSON.stringify([identity, flags, action.unresolved && !merge && exact])),
    },
    ...facts,
    identity: digest(identity),
    collisions: scanned ? around.collisionsOf(checkout?.root, around.session, facts.pin?.commit) : [],
    details: [...(place ? [`In ${withTilde(place)}`] : []), ...(facts.details ?? [])],
    pin: { flags, exact, ...facts.pin },
  }
}
