import { join, relative } from 'node:path'
import type { Clock } from '../base/clock.ts'
import { currentBranch, findCheckout } from '../base/git.ts'
import { isInside } from '../base/paths.ts'
import { count } from '../base/text.ts'
import { relation } from '../gate/actions/places.ts'
import type { Call } from '../sessions/events.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import type { Claim, FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import type { FileIntent, Intent, Plan } from './intents.ts'
import type { Presence } from './presence.ts'
import type { DirtyPath, Scanner, StatusOptions } from './scan/index.ts'
import type { OwnedStash, StashOwners } from './stash-owners.ts'
import type { Waits } from './waits.ts'
import { type HarmfulVerb, nameFor, pathList, SAY } from './wording.ts'

/** An intent with what git said just now. */
interface Examined {
  intent: Intent
  /** The dirty files that it reaches, absolute. */
  files: string[]
  stashes?: OwnedStash[]
}

export interface Findings {
  plan: Plan
  examined: Examined[]
}

interface Deps {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  scanner: Scanner
  fileClaims: FileClaims
  commands: Commands
  presence: Presence
  stashOwners: StashOwners
  waits: Waits
}

const isFile = (intent: Intent): intent is Intent & FileIntent => 'many' in intent
const covers = ({ path, many }: FileIntent, file: string) =>
  many ? ['same', 'above'].includes(relation(path, file) ?? '') : path === file
/** Every session writes to these, and none's work is there: scratch output of commands, and the engines' own notes. */
const isCommons = ({ path, root, byShell }: FileIntent) =>
  !root &&
  (path.startsWith('/dev/') ||
    /\/\.\w+\/(projects|plans|memories)\//.test(path) ||
    (byShell && /^(\/private)?(\/var)?\/tmp\/[^/]+$/.test(path)))

export type CollisionGuard = ReturnType<typeof createCollisionGuard>

/** Refuses, before it runs, a call that would destroy or carry off another live session's work in one checkout. */
export function createCollisionGuard(deps: Deps) {
  const { db, log, clock, registry, mailbox, scanner, fileClaims, commands, presence, stashOwners, waits } = deps

  const claimsUnder = (intent: FileIntent) =>
    intent.many
      ? fileClaims.under(intent.path.replace(/[*?[].*/, '')).filter(({ path }) => covers(intent, path))
      : fileClaims.on(intent.path)
  const isOwn = (session: Session, path: string, surely = false) =>
    fileClaims.on(path).some((claim) => claim.session === session.key && (claim.sure || !surely))

  /** Another session, if it is still there. Its process is looked at before anybody is refused on its account. */
  function liveOther(session: Session, key: number): Session | undefined {
    const other = key === session.key ? undefined : registry.get(key)
    return other && isLive(other) && !registry.isGone(other, true) ? other : undefined
  }

  /** Where git cannot say, the claims stand as they are. */
  async function dirtyIn(root: string, options: StatusOptions = {}): Promise<DirtyPath[] | undefined> {
    const dirty = await scanner.status(root, options).catch(() => undefined)
    if (dirty) db.transaction(() => commands.attribute(root, dirty))
    return dirty
  }

  async function examineFiles(session: Session, intent: FileIntent): Promise<string[]> {
    const { root, path, verb, many } = intent
    const contested = claimsUnder(intent).some((claim) => claim.session !== session.key && claim.sure)
    if (!root || !(contested || verb === 'remove')) return []
    const askedAt = clock()
    const dirty = await dirtyIn(
      root,
      /[*?[]/.test(path) && many ? {} : { pathspecs: [`:(literal)${relative(root, path) || '.'}`] },
    )
    if (dirty)
      db.transaction(() =>
        fileClaims.endClean(
          claimsUnder(intent).filter((claim) => claim.root === root),
          root,
          dirty,
          askedAt,
        ),
      )
    return (dirty ?? []).map((file) => join(root, file.path)).filter((file) => covers(intent, file))
  }

  async function examineOne(session: Session, intent: Intent): Promise<Examined> {
    if (isFile(intent)) return { intent, files: await examineFiles(session, intent) }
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
    return {
      intent,
      stashes,
      files: dirty ? dirty.filter(reach?.takes ?? Boolean).map(({ path }) => join(root, path)) : unknown,
    }
  }

  /** The others' claims that stand in the way of an intent. */
  function inTheWay(session: Session, { intent, files }: Examined): Claim[] {
    const { verb } = intent
    const claims = isFile(intent) ? claimsUnder(intent) : files.flatMap(fileClaims.on)
    return claims.filter((claim) => {
      if (claim.session === session.key || (verb === 'edit' && !claim.sure)) return false
      // A file that two sessions' commands may have changed is no more the other's than this one's.
      const shares = isOwn(session, claim.path, claim.sure === 1)
      if (shares && (!claim.sure || verb === 'edit' || verb === 'stage' || verb === 'commit')) return false
      return verb !== 'edit' || !waits.isIdle(registry.get(claim.session))
    })
  }

  function refuseFiles(
    session: Session,
    verb: HarmfulVerb,
    label: string,
    claims: Pick<Claim, 'session' | 'path' | 'root'>[],
  ): string | undefined {
    const holdings = [...new Set(claims.map((claim) => claim.session))].flatMap((key) => {
      const holder = liveOther(session, key)
      return holder ? { holder, files: claims.filter((claim) => claim.session === key) } : []
    })
    for (const { holder, files } of holdings)
      waits.add(
        session,
        holder,
        files.filter(({ path }) => fileClaims.on(path).length),
        verb === 'edit',
      )
    return holdings.length
      ? SAY.taken(
          verb,
          label,
          holdings.map(({ holder, files }) => ({ holder: nameFor(holder, session), files })),
        )
      : undefined
  }

  function refuseSwitch(session: Session, root: string, label: string, dirty: string[]): string | undefined {
    const holders = dirty.flatMap(fileClaims.on).map((claim) => claim.session)
    const busy = presence.workers(root).flatMap((other) => (waits.isIdle(other) ? [] : other.key))
    const others = [...new Set([...holders, ...busy])].flatMap((key) => liveOther(session, key) ?? [])
    if (others.length)
      log.append('collision.refused', `${session.name} was refused a switch of branch in a shared checkout`, session)
    return others.length
      ? SAY.switches(
          label,
          others.map((other) => nameFor(other, session)),
          root,
        )
      : undefined
  }

  function refuseStash(
    session: Session,
    label: string,
    wanted: number | 'all',
    entries: (OwnedStash | undefined)[],
  ): string | undefined {
    for (const [place, entry] of entries.entries()) {
      const holder =
        (wanted === 'all' || wanted === place) && entry?.session !== undefined
          ? liveOther(session, entry.session)
          : undefined
      if (!holder) continue
      log.append(
        'collision.refused',
        `${session.name} was refused a stash entry of ${nameFor(holder, session)}`,
        session,
      )
      return SAY.stash(
        label,
        nameFor(holder, session),
        place,
        entries.flatMap((each, at) => (each?.session === session.key ? at : [])),
      )
    }
    return undefined
  }

  /** In a worktree that is about to go, what nobody has claimed is the work of whoever sits there. */
  function residentsOf(path: string, files: string[]) {
    const unclaimed = files.filter((file) => !fileClaims.on(file).length)
    return (unclaimed.length ? (presence.occupants().get(path) ?? []) : []).flatMap(({ key }) =>
      unclaimed.map((file) => ({ session: key, path: file, root: path })),
    )
  }

  return {
    /** The slow half: git is asked only where somebody else's work could be at stake, or something is to be discarded. */
    async examine(session: Session, plan: Plan): Promise<Findings> {
      const examined: Examined[] = []
      for (const intent of plan.intents) examined.push(await examineOne(session, intent))
      return { plan, examined }
    },

    refusal(session: Session, { examined }: Findings): string | undefined {
      /** What earlier parts of the line will have done by then. */
      const unstaged = new Set<string>()
      let stashed = 0
      for (const [place, step] of examined.entries()) {
        const { intent, files, stashes = [] } = step
        const { verb, label } = intent
        let refusal: string | undefined
        if (verb === 'unstage') for (const file of files) unstaged.add(file)
        else if (verb === 'switch') refusal = refuseSwitch(session, intent.root, label, files)
        else if (verb === 'take-stash')
          refusal = refuseStash(session, label, intent.entry, [...Array(Math.max(0, stashed--)), ...stashes])
        else {
          const reached =
            verb === 'commit' && !intent.pathspecs
              ? { intent, files: files.filter((file) => !unstaged.has(file)) }
              : step
          const goes = verb === 'remove-worktree' || (verb === 'remove' && intent.path === intent.root)
          refusal = refuseFiles(session, verb, label, [
            ...inTheWay(session, reached),
            ...(goes ? residentsOf(intent.path, files) : []),
          ])
          const switched = examined.slice(0, place).some((earlier) => earlier.intent.verb === 'switch')
          const surprise =
            !refusal && verb === 'commit' && !switched ? presence.surprise(session, intent.root) : undefined
          refusal ??= surprise && SAY.surprised(surprise)
          // With nothing to stash, `git stash && … && git stash pop` pops whatever was on top before.
          if (verb === 'stash' && files.length) stashed++
        }
        if (refusal) return refusal
      }
      return undefined
    },

    /** The call is let through: its claims are taken. Returns what it should know. */
    admit(session: Session, call: Call, { plan, examined }: Findings): string[] {
      const notes: string[] = []
      commands.begin(session, call, plan)
      for (const { intent, stashes } of examined) {
        if (intent.root && intent.verb !== 'remove-worktree') presence.worked(session, intent.root)
        if (!isFile(intent)) {
          const checkout = stashes && findCheckout(intent.root)
          if (checkout) stashOwners.begin(session, call, intent.root, currentBranch(checkout), stashes)
          waits.cancel(session, true)
        } else if (!intent.many && !isCommons(intent)) {
          const idle = isOwn(session, intent.path, true)
            ? []
            : fileClaims.on(intent.path).flatMap((claim) => (claim.sure && liveOther(session, claim.session)) || [])
          for (const holder of idle) {
            notes.push(
              `${pathList([intent])} holds uncommitted work of ${nameFor(holder, session)}, which is idle. Keep that work.`,
            )
            mailbox.post(holder, {
              kind: 'notice',
              text: `While you were idle, ${nameFor(session, holder)} edited ${pathList([intent])}, which you had changed. Read it again before you go on.`,
            })
          }
          fileClaims.take(session, call, intent.path, intent.root)
        }
      }
      return notes
    },

    /** Saves the dirty files that an admitted call is about to discard or overwrite, unless they are surely its own. */
    async save(session: Session, { examined }: Findings): Promise<string[]> {
      const byRoot = new Map<string, Set<string>>()
      for (const { intent, files } of examined) {
        const root = intent.verb === 'remove-worktree' ? intent.path : intent.root
        if (!root || !['edit', 'remove', 'discard', 'remove-worktree'].includes(intent.verb)) continue
        const surelyOwn = (file: string) => {
          const claims = fileClaims.on(file)
          return (
            claims.length > 0 &&
            claims.every((claim) => claim.session === session.key && (claim.call === null ? claim.sure : claim.was))
          )
        }
        for (const file of files)
          if (isInside(file, root) && !surelyOwn(file)) byRoot.set(root, (byRoot.get(root) ?? new Set()).add(file))
      }
      const notes: string[] = []
      for (const [root, files] of byRoot) {
        const id = await scanner.save(root, [...files])
        const saved = `${count(files.size, 'uncommitted file')} (${pathList([...files].map((path) => ({ path, root })))})`
        log.append('collision.saved', `Saved ${saved} before a call of ${session.name}: rostrum restore ${id}`, session)
        notes.push(`Saved first, as they may not be yours: ${saved}. To bring them back: rostrum restore ${id}`)
      }
      return notes
    },
  }
}
