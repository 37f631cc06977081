import { join, relative } from 'node:path'
import type { Clock } from '../base/clock.ts'
import { orAfter } from '../base/deadline.ts'
import { statOf } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { relation } from '../gate/actions/places.ts'
import type { Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import { type FileIntent, type Intent, isFile, type Plan } from './intents.ts'
import type { DirtyPath, Scanner, StatusOptions } from './scan/index.ts'
import type { OwnedStash, StashOwners } from './stash-owners.ts'
import type { Watcher } from './watcher.ts'

/** An intent with what git said just now. */
export interface Examined {
  intent: Intent
  /** The dirty files that it reaches, absolute. */
  files: string[]
  stashes?: OwnedStash[]
}

export interface Findings {
  plan: Plan
  examined: Examined[]
}

const SCAN_PATIENCE_MS = 500
const MOST_PATHSPECS = 50
const isPattern = ({ path, many }: FileIntent) => many && /[*?[]/.test(path)
const covers = ({ path, many }: Pick<FileIntent, 'path' | 'many'>, file: string) =>
  many ? ['same', 'above'].includes(relation(path, file) ?? '') : path === file

export const claimsUnder = (fileClaims: FileClaims, intent: FileIntent) =>
  intent.many
    ? fileClaims.under(intent.path.replace(/[*?[].*/, '')).filter(({ path }) => covers(intent, path))
    : fileClaims.on(intent.path)

interface Deps {
  db: Database
  clock: Clock
  scanner: Scanner
  fileClaims: FileClaims
  commands: Commands
  stashOwners: StashOwners
  watcher: Watcher
}

/** The guard's slow half. Git is asked only where somebody else's work could be at stake, or something is to be discarded. */
export function createExaminer({ db, clock, scanner, fileClaims, commands, stashOwners, watcher }: Deps) {
  /** Undefined where git cannot say; the claims then stand as they are. */
  async function dirtyIn(root: string, options: StatusOptions = {}): Promise<DirtyPath[] | undefined> {
    const dirty = await scanner.status(root, options).catch(() => undefined)
    if (dirty) db.transaction(() => commands.attribute(root, dirty))
    return dirty
  }

  /** A guess that starts no process: the last scan saw it dirty, or it is younger than the index. */
  function mayBeDirty(root: string, path: string): boolean {
    const [file, index] = [path, join(findCheckout(root)?.gitDir ?? root, 'index')].map((each) => statOf(each)?.mtimeMs)
    const seen = watcher.latest().worktrees.find((worktree) => worktree.root === root)?.dirty
    return (
      file !== undefined && (file > (index ?? 0) || (seen?.some((each) => join(root, each.path) === path) ?? false))
    )
  }

  function needsGit(session: Session, intent: FileIntent & { root: string }): boolean {
    const claims = claimsUnder(fileClaims, intent)
    if (intent.verb === 'remove' || claims.some((claim) => claim.session !== session.key && claim.sure && claim.root))
      return true
    return (
      intent.replaces &&
      !intent.many &&
      !claims.some((claim) => claim.session === session.key) &&
      mayBeDirty(intent.root, intent.path)
    )
  }

  /** One question to git for all that a call does to the files of one worktree. */
  async function dirtyFiles(root: string, intents: FileIntent[]): Promise<string[]> {
    const askedAt = clock()
    const whole = intents.length > MOST_PATHSPECS || intents.some(isPattern)
    const dirty = await dirtyIn(
      root,
      whole ? {} : { pathspecs: intents.map(({ path }) => `:(literal)${relative(root, path) || '.'}`) },
    )
    const claims = intents.flatMap((intent) => claimsUnder(fileClaims, intent)).filter((claim) => claim.root === root)
    if (dirty) db.transaction(() => fileClaims.endClean(claims, root, dirty, askedAt))
    return (dirty ?? []).map(({ path }) => join(root, path))
  }

  async function examineGit(session: Session, intent: Exclude<Intent, FileIntent>): Promise<Examined> {
    const { verb, root } = intent
    if (verb === 'take-stash') return { intent, files: [], stashes: await stashOwners.list(root).catch(() => []) }
    if (verb === 'remove-worktree')
      return { intent, files: ((await dirtyIn(intent.path)) ?? []).map(({ path }) => join(intent.path, path)) }
    const alone =
      !fileClaims.othersIn(root, session) && commands.within(root).every((span) => span.session === session.key)
    if (alone && verb !== 'discard' && verb !== 'stash') return { intent, files: [] }
    const reach = verb === 'switch' ? undefined : intent
    const [dirty, stashes] = await Promise.all([
      dirtyIn(root, { pathspecs: reach?.pathspecs, cwd: intent.dir }),
      verb === 'stash' ? stashOwners.list(root).catch(() => []) : undefined,
    ])
    const unknown = reach?.pathspecs ? [] : fileClaims.inRoot(root).map(({ path }) => path)
    const folders = reach?.ignored ? (reach.pathspecs ?? ['.']).map((spec) => join(intent.dir, spec)) : []
    const ignored = fileClaims
      .inRoot('')
      .flatMap(({ path }) => (folders.some((folder) => covers({ path: folder, many: true }, path)) ? path : []))
    return {
      intent,
      stashes,
      files: [
        ...(dirty ? dirty.filter(reach?.takes ?? Boolean).map(({ path }) => join(root, path)) : unknown),
        ...ignored,
      ],
    }
  }

  return async (session: Session, plan: Plan): Promise<Findings> => {
    // A file just written may look clean only because git ignores it, which its scan will tell.
    const contested = plan.intents.flatMap((intent) =>
      isFile(intent)
        ? claimsUnder(fileClaims, intent)
        : 'ignored' in intent && intent.ignored
          ? fileClaims.inRoot(intent.root)
          : [],
    )
    if (contested.some((claim) => claim.session !== session.key && watcher.isPending(claim.path)))
      await orAfter(SCAN_PATIENCE_MS, watcher.refresh())
    const asked = plan.intents
      .filter(isFile)
      .filter((intent) => intent.root && needsGit(session, { ...intent, root: intent.root }))
    const dirty: string[] = []
    for (const root of new Set(asked.map((intent) => intent.root as string)))
      dirty.push(
        ...(await dirtyFiles(
          root,
          asked.filter((intent) => intent.root === root),
        )),
      )
    const isDirty = new Set(dirty)
    const examined: Examined[] = []
    for (const intent of plan.intents) {
      if (!isFile(intent)) examined.push(await examineGit(session, intent))
      else
        examined.push({
          intent,
          files: intent.many
            ? dirty.filter((file) => covers(intent, file))
            : isDirty.has(intent.path)
              ? [intent.path]
              : [],
        })
    }
    return { plan, examined }
  }
}
