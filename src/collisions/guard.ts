import { currentBranch, findCheckout } from '../base/git.ts'
import type { Call } from '../sessions/events.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Log } from '../store/log.ts'
import type { Claim, FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import { claimsUnder, type Examined, type Findings } from './examine.ts'
import { type FileIntent, isFile } from './intents.ts'
import type { Presence } from './presence.ts'
import type { OwnedStash, StashOwners } from './stash-owners.ts'
import type { Waits } from './waits.ts'
import { type HarmfulVerb, nameFor, pathList, SAY } from './wording.ts'

interface Deps {
  log: Log
  registry: Registry
  mailbox: Mailbox
  fileClaims: FileClaims
  commands: Commands
  presence: Presence
  stashOwners: StashOwners
  waits: Waits
}

/** Every session writes to these, and none's work is there: scratch output of commands, and the engines' own notes. */
const isCommons = ({ path, root, byShell }: FileIntent) =>
  !root &&
  (path.startsWith('/dev/') ||
    /\/\.\w+\/(projects|plans|memories)\//.test(path) ||
    (byShell && /^(\/private)?(\/var)?\/tmp\/[^/]+$/.test(path)))

export type CollisionGuard = ReturnType<typeof createCollisionGuard>

/** Refuses, before it runs, a call that would destroy or carry off another live session's work in one checkout. */
export function createCollisionGuard(deps: Deps) {
  const { log, registry, mailbox, fileClaims, commands, presence, stashOwners, waits } = deps

  const isOwn = (session: Session, path: string, surely = false) =>
    fileClaims.on(path).some((claim) => claim.session === session.key && (claim.sure || !surely))

  /** Another session, if it is still there. Its process is looked at before anybody is refused on its account. */
  function liveOther(session: Session, key: number): Session | undefined {
    const other = key === session.key ? undefined : registry.get(key)
    return other && isLive(other) && !registry.isGone(other, true) ? other : undefined
  }

  /** The others' claims that stand in the way of an intent. */
  function inTheWay(session: Session, { intent, files }: Examined): Claim[] {
    const { verb } = intent
    const claims = isFile(intent) ? claimsUnder(fileClaims, intent) : files.flatMap(fileClaims.on)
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
      waits.touch(session)
      for (const { intent, stashes } of examined) {
        if (intent.root && intent.verb !== 'remove-worktree') presence.worked(session, intent.root)
        if (!isFile(intent)) {
          const checkout = stashes && findCheckout(intent.root)
          if (checkout) stashOwners.begin(session, call, intent.root, currentBranch(checkout), stashes)
          waits.cancel(session, true)
          const lost =
            intent.verb === 'take-stash' && intent.drops
              ? (stashes ?? []).filter(
                  (entry, place) => entry.session !== session.key && [place, 'all'].includes(intent.entry),
                )
              : []
          for (const { commit } of lost)
            log.append(
              'collision.saved',
              `${session.name} drops a stash entry that it did not make. To bring it back: git stash store ${commit}`,
              session,
            )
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
          fileClaims.take(session, call, intent)
        }
      }
      return notes
    },
  }
}
