import { basename } from 'node:path'
import { findCheckout, repositoryName } from '../base/git.ts'
import { redact } from '../base/redact.ts'
import type { Queue } from '../cards/queue.ts'
import { type Caller, sees } from '../sessions/operation.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { FileClaims } from './claims.ts'
import type { Notices } from './notices.ts'
import type { Ports } from './ports.ts'
import type { Presence } from './presence.ts'
import { type Clash, type FindingKind, landingOrder } from './scan/index.ts'
import type { StashOwners } from './stash-owners.ts'
import type { Tracker } from './tracker.ts'
import type { Waits } from './waits.ts'
import type { Watcher } from './watcher.ts'
import { nameFor, pathList, shownPath, TROUBLE } from './wording.ts'

export interface Collision {
  kind: FindingKind | 'claim'
  sessions: string[]
  /** Relative to the repository. */
  paths: string[]
  /** The two sides in words, in the order of the hunks. */
  sides: [string, string]
  advice: string
  clashes: Clash[]
}

const MOST_PATHS = 200

function nameOf(root: string): string {
  const checkout = findCheckout(root)
  return checkout ? repositoryName(checkout) : basename(root)
}

export type Picture = ReturnType<typeof createPicture>

interface Deps {
  registry: Registry
  queue: Queue
  fileClaims: FileClaims
  presence: Presence
  stashOwners: StashOwners
  waits: Waits
  notices: Notices
  watcher: Watcher
  ports: Ports
  tracker: Tracker
}

/** What the last scan and the claims show, as each caller may see it. */
export function createPicture({
  registry,
  queue,
  fileClaims,
  presence,
  stashOwners,
  waits,
  notices,
  watcher,
  ports,
  tracker,
}: Deps) {
  const namer = (caller: Caller) => (session: Session) =>
    caller.session ? nameFor(session, caller.session) : session.name

  function inOneCheckout(caller: Caller): Collision[] {
    const name = namer(caller)
    const pairs = new Map<string, { holder: Session; other: Session; paths: Set<string>; advice: string }>()
    const add = (holder: number, other: number, path: string, advice: string) => {
      const key = [holder, other].sort().join()
      const pair = pairs.get(key) ?? {
        holder: registry.get(holder),
        other: registry.get(other),
        paths: new Set<string>(),
        advice,
      }
      pairs.set(key, pair)
      pair.paths.add(path)
    }
    for (const wait of waits.all()) add(wait.holder, wait.session, shownPath(wait), 'waits for')
    const shared = fileClaims.shared()
    for (const claim of shared)
      for (const other of shared)
        if (other.path === claim.path && other.session > claim.session)
          add(claim.session, other.session, shownPath(claim), 'has edited the files of')
    return [...pairs.values()]
      .filter(({ holder, other }) => sees(caller, holder) || sees(caller, other))
      .map(({ holder, other, paths, advice }) => {
        const sides: [string, string] = [name(holder), name(other)]
        return {
          kind: 'claim',
          sessions: sides,
          sides,
          paths: [...paths],
          advice: `${sides[1]} ${advice} ${sides[0]}`,
          clashes: [],
        }
      })
  }

  function betweenWorktrees(caller: Caller, occupants: Map<string, Session[]>): Collision[] {
    const name = namer(caller)
    return watcher.latest().findings.flatMap(({ kind, sides, paths, clashes, first }) => {
      const groups = sides.map((side) => notices.sessionsOf(side, occupants))
      const sessions = groups.flat()
      if (!sessions.some((session) => sees(caller, session))) return []
      const open = sessions.every((session) => sees(caller, session))
      const labels = sides.map(({ root, branch }, side) =>
        root ? groups[side]?.map(name).join(', ') || basename(root) : (branch ?? 'the default branch'),
      ) as [string, string]
      const advice = !sides[1].root
        ? `${labels[0]} must catch up with ${labels[1]}`
        : open
          ? `${labels[first.side]} should land first: ${first.reason}`
          : ''
      const hunks: Clash[] = open
        ? JSON.parse(JSON.stringify(clashes, (key, value) => (key === 'text' ? redact(value) : value)))
        : []
      return { kind, sessions: [...new Set(sessions.map(name))], paths, sides: labels, advice, clashes: hunks }
    })
  }

  function workingSet(session: Session, caller: Caller, occupants: Map<string, Session[]>) {
    const claims = fileClaims.of(session)
    const worktrees = watcher
      .latest()
      .worktrees.filter(({ root }) => occupants.get(root)?.some(({ key }) => key === session.key))
    const pending = queue.pending(session).filter(({ status }) => status === 'open')
    const waiting = waits.all().filter((wait) => wait.session === session.key)
    const own = (root: string, sure: number) =>
      claims
        .flatMap((claim) => (claim.root === root && claim.sure === sure ? shownPath(claim) : []))
        .slice(0, MOST_PATHS)
    return {
      session: session.name,
      worktrees: worktrees.map(({ root, repository, branch, committed, ahead, operation }) => ({
        ...{ root, repository, branch, ahead, operation },
        claimed: own(root, 1),
        probable: own(root, 0),
        committed: committed.slice(0, MOST_PATHS),
        pullRequest: tracker.pullRequestOf(root, branch),
      })),
      outside: own('', 1),
      stashes: stashOwners.of(session).map(redact),
      ports: ports.of(session),
      intends: pending.flatMap(({ kind, question }) => (kind === 'hold' ? question : [])),
      blockers: [
        ...pending.flatMap(({ kind, question }) => (kind === 'blocked' ? question : [])),
        ...[...new Set(waiting.map(({ holder }) => holder))].map(
          (key) =>
            `waits for ${namer(caller)(registry.get(key))}: ${pathList(waiting.filter(({ holder }) => holder === key))}`,
        ),
      ],
    }
  }

  /** For each repository with several worktrees at work: who shares which file, and in what order to land. */
  function maps(occupants: Map<string, Session[]>) {
    const result = watcher.latest()
    const label = (root: string) =>
      notices
        .sessionsOf({ root }, occupants)
        .map(({ name }) => name)
        .join(', ') || basename(root)
    return [...new Set(result.worktrees.map(({ repository }) => repository))].flatMap((repository) => {
      const worktrees = result.worktrees.filter((worktree) => worktree.repository === repository)
      const findings = result.findings.filter((finding) => finding.repository === repository)
      const changers = new Map<string, string[]>()
      for (const { root, dirty, committed } of worktrees.length > 1 || findings.length ? worktrees : [])
        for (const path of new Set([...dirty.map((file) => file.path), ...committed]))
          changers.set(path, [...(changers.get(path) ?? []), root])
      const kindAt = (path: string, root: string): FindingKind | 'overlap' =>
        findings.find(({ paths, sides }) => paths.includes(path) && sides.some((side) => side.root === root))?.kind ??
        'overlap'
      const colliding = new Set(findings.flatMap(({ paths }) => paths))
      const shared = [...changers]
        .filter(([path, roots]) => roots.length > 1 || colliding.has(path))
        .sort(([a], [b]) => Number(colliding.has(b)) - Number(colliding.has(a)) || a.localeCompare(b))
      if (!shared.length) return []
      const columns = [...new Set(shared.flatMap(([, roots]) => roots))]
      return {
        repository: nameOf(columns[0] ?? ''),
        sessions: columns.map(label),
        files: shared.slice(0, 40).map(([path, roots]) => ({
          path,
          cells: columns.map((root) => (roots.includes(root) ? kindAt(path, root) : null)),
        })),
        moreFiles: Math.max(0, shared.length - 40),
        order: landingOrder(result, repository)
          .filter(({ root }) => columns.includes(root))
          .map(({ root, branch, reason }) => ({ session: label(root), branch, reason })),
      }
    })
  }

  return {
    view(caller: Caller) {
      const occupants = presence.occupants()
      return {
        collisions: [...inOneCheckout(caller), ...betweenWorktrees(caller, occupants)],
        workingSets: registry
          .live()
          .filter((session) => sees(caller, session))
          .map((session) => workingSet(session, caller, occupants)),
        maps: caller.role === 'owner' ? maps(occupants) : [],
      }
    },

    /** What could not be read or compared. */
    problems: () => watcher.latest().problems.map(({ root, what, mend }) => `${basename(root)}: ${what} ${mend}`),

    /** Warnings for the card of a merge or a push: of the worktree at `commit`, or else of `checkout`. */
    warningsFor(checkout: string | undefined, reader: Session, commit?: string): string[] {
      const { worktrees } = watcher.latest()
      const heads = worktrees
        .filter(({ head, ahead }) => commit && ahead && head?.startsWith(commit))
        .map((worktree) => worktree.root)
      const root = heads.find((each) => each === checkout) ?? heads[0] ?? checkout
      const occupants = presence.occupants()
      return watcher.latest().findings.flatMap(({ kind, sides, paths }) => {
        if (!root || !sides.some((side) => side.root === root)) return []
        const other = sides[0].root === root ? sides[1] : sides[0]
        const who = other.root
          ? `the work of ${notices
              .sessionsOf(other, occupants)
              .map((session) => nameFor(session, reader))
              .join(' and ')}`
          : (other.branch ?? 'the default branch')
        return `This ${TROUBLE[kind]} ${who}: ${pathList(paths.map((path) => ({ path })))}.`
      })
    },
  }
}
