import { join, relative } from 'node:path'
import * as z from 'zod'
import { RostrumError } from '../base/errors.ts'
import { realPath } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { isInside } from '../base/paths.ts'
import { count } from '../base/text.ts'
import { companyOf } from '../sessions/companies.ts'
import type { Links } from '../sessions/links.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { type Caller, operation, sees } from '../sessions/operation.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { SettingsFile } from '../settings/file.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import type { Claim, FileClaims } from './claims.ts'
import type { Commands } from './commands.ts'
import type { Handovers } from './handovers.ts'
import type { Picture } from './picture.ts'
import type { Ports } from './ports.ts'
import type { Presence } from './presence.ts'
import type { Scanner } from './scan/index.ts'
import type { Waits } from './waits.ts'
import type { Watcher } from './watcher.ts'
import { nameFor, pathList, shownPath } from './wording.ts'

interface Deps {
  db: Database
  log: Log
  settings: SettingsFile
  registry: Registry
  links: Links
  mailbox: Mailbox
  scanner: Scanner
  fileClaims: FileClaims
  commands: Commands
  presence: Presence
  waits: Waits
  watcher: Watcher
  ports: Ports
  handovers: Handovers
  picture: Picture
  /** Notices sessions whose process has gone. */
  refresh(): void
}

const path = z
  .string()
  .startsWith('/')
  .transform((given) => realPath(given))

const moving = { session: z.string().optional(), from: path, to: path }

export function collisionOperations(deps: Deps) {
  const {
    db,
    log,
    settings,
    registry,
    links,
    mailbox,
    scanner,
    fileClaims,
    commands,
    presence,
    waits,
    watcher,
    ports,
    handovers,
    picture,
  } = deps

  function liveSession(caller: Caller, name: string): Session {
    const session = registry.named(name)
    if (session && isLive(session) && sees(caller, session)) return session
    throw new RostrumError('missing', `There is no live session named ${name}.`, 'The names are in: rostrum status')
  }

  /** The session that a call is about: an agent's own, or the one that the owner names. */
  function subjectOf(caller: Caller, name?: string): Session {
    const session = name === undefined ? caller.session : liveSession(caller, name)
    if (!session) throw new RostrumError('usage', 'Name the session with --session.')
    if (caller.session && caller.session.key !== session.key)
      throw new RostrumError('refused', 'Only the owner may do that for another session.', 'Ask with: rostrum ask')
    return session
  }

  const visibleSaves = async (caller: Caller) =>
    (await scanner.saves()).filter(({ root }) => sees(caller, { company: companyOf(root, settings.current()) }))

  return {
    collisions: operation({
      who: 'anyone',
      input: z.object({}),
      async run(_, { caller }) {
        deps.refresh()
        await Promise.all([watcher.refresh(true), ports.refresh()])
        return { ...picture.view(caller), problems: caller.role === 'owner' ? picture.problems() : [] }
      },
    }),

    release: operation({
      who: 'anyone',
      input: z.object({ paths: z.array(path).default([]), session: z.string().optional() }),
      async run({ paths, session: name }, { caller }) {
        const holders =
          caller.role === 'owner' && name === undefined && paths.length ? registry.live() : [subjectOf(caller, name)]
        // What a command has just changed must be known before it can be let go.
        await watcher.refresh()
        return db.transaction(() => {
          const released = holders.flatMap((holder) => {
            const claims = fileClaims.end(
              fileClaims
                .of(holder)
                .filter((claim) => !paths.length || paths.some((each) => isInside(claim.path, each))),
            )
            if (!paths.length) presence.leave(holder)
            if (claims.length)
              log.append(
                'collision.released',
                `${caller.session?.name ?? 'The owner'} released ${pathList(claims)} of ${holder.name}`,
                holder,
              )
            if (claims.length && caller.role === 'owner')
              mailbox.post(holder, {
                kind: 'notice',
                text: `The owner has released your claim on ${pathList(claims)}. Others may change that now.`,
              })
            return claims.map(shownPath)
          })
          if (!released.length)
            throw new RostrumError('missing', 'There is no such claim.', 'The claims are in: rostrum collisions --sets')
          return released
        })
      },
    }),

    saves: operation({
      who: 'anyone',
      input: z.object({}),
      run: async (_, { caller }) =>
        (await visibleSaves(caller)).map(({ id, root, at, files }) => ({
          id,
          root,
          at,
          paths: files.map((file) => file.path),
        })),
    }),

    restore: operation({
      who: 'anyone',
      input: z.object({ id: z.string(), paths: z.array(path).default([]) }),
      async run({ id, paths }, { caller }) {
        const save = (await visibleSaves(caller)).find((each) => each.id === id)
        if (!save)
          throw new RostrumError('missing', `There is no save ${id}.`, 'The saves are in: rostrum restore --list')
        const files = paths.length ? paths : save.files.map((file) => join(save.root, file.path))
        const [taken] = files
          .flatMap(fileClaims.on)
          .filter(({ session, sure }) => sure && caller.session && session !== caller.session.key)
        if (taken && caller.session)
          throw new RostrumError(
            'refused',
            `${shownPath(taken)} is held by ${nameFor(registry.get(taken.session), caller.session)} now.`,
          )
        const restored = await scanner.restore(id, paths.length ? paths : undefined)
        watcher.changed(restored.root, 'all')
        log.append(
          'collision.restored',
          `${caller.session?.name ?? 'The owner'} restored ${count(restored.paths.length, 'file')} from ${id}`,
          caller.session,
        )
        return restored
      },
    }),

    /** Which worktree a session would be leaving, and its name. */
    'worktree.plan': operation({
      who: 'anyone',
      input: z.object({ session: z.string().optional() }),
      run({ session: name }, { caller }) {
        const session = subjectOf(caller, name)
        return { name: session.name, cwd: session.cwd }
      },
    }),

    /** Copies a session's changes into its new worktree. Returns the files that the caller may now revert in the old. */
    'worktree.move': operation({
      who: 'anyone',
      input: z.object({ ...moving, carries: z.boolean() }),
      async run({ session: name, from, to, carries }, { caller }) {
        const session = subjectOf(caller, name)
        if (
          findCheckout(to)?.commonDir !== findCheckout(from)?.commonDir ||
          findCheckout(to)?.root !== to ||
          (await scanner.status(to)).length
        )
          throw new RostrumError('refused', `${to} is not a clean worktree of the same repository.`)
        await watcher.refresh(true)
        const claims = carries ? fileClaims.of(session).filter(({ root, reserved }) => root === from && !reserved) : []
        if (claims.length)
          await scanner.restore(
            await scanner.save(
              from,
              claims.map((claim) => claim.path),
            ),
            undefined,
            to,
          )
        // What is only probably its own, or another's too, is also left where it is.
        const alone = claims.filter((claim) => claim.sure && fileClaims.on(claim.path).length === 1)
        return { copied: claims.map(shownPath), revert: alone.map(shownPath) }
      },
    }),

    /** The claims follow only now, so that nobody is woken to a file that is about to be reverted. */
    'worktree.moved': operation({
      who: 'anyone',
      input: z.object({ ...moving, paths: z.array(z.string()) }),
      run({ session: name, from, to, paths }, { caller }) {
        const session = subjectOf(caller, name)
        waits.cancel(session)
        commands.forget(session)
        presence.leave(session, from)
        presence.worked(session, to)
        const claims = paths.map(
          (file): Claim => ({
            path: join(from, file),
            session: session.key,
            root: from,
            sure: 1,
            call: null,
            before: null,
            was: null,
            reserved: 0,
            byShell: 0,
            at: 0,
          }),
        )
        fileClaims.move(claims, (claim) => ({ root: to, path: join(to, relative(from, claim.path)) }))
        for (const root of [from, to]) watcher.changed(root, 'all')
        log.append(
          'collision.moved',
          `${session.name} has a worktree of its own, with ${count(paths.length, 'file')}`,
          session,
        )
        if (caller.role === 'owner')
          mailbox.post(session, {
            kind: 'message',
            text: `The owner has moved your changes to a worktree of your own. Work only in ${JSON.stringify(to)} from now on.`,
          })
      },
    }),

    handover: operation({
      who: 'anyone',
      input: z.object({ from: z.string(), to: z.string().optional(), cancel: z.boolean().default(false) }),
      run({ from, to, cancel }, { caller }) {
        const runner = liveSession(caller, from)
        const allowed =
          !caller.session || caller.session.key === runner.key || links.of(runner)?.conductor === caller.session.key
        if (!allowed)
          throw new RostrumError('refused', `Only the owner, ${from} itself or its conductor may hand its work over.`)
        if (cancel && !handovers.takerFrom(runner)) throw new RostrumError('missing', `${from} is not handing over.`)
        if (cancel) handovers.cancel(runner)
        else if (to === undefined) throw new RostrumError('usage', 'Name the session that takes over.')
        else handovers.begin(runner, liveSession(caller, to))
      },
    }),
  }
}
