import { basename } from 'node:path'
import { type Clock, DAY, SECOND } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { isRunning, lineage, processFacts, terminalOf } from '../base/processes.ts'
import type { SettingsFile } from '../settings/file.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import { companyOf } from './companies.ts'
import type { SessionFacts } from './events.ts'

/** `waiting` is on the owner. `ended` said goodbye; `dead` did not. */
export type SessionState = 'working' | 'waiting' | 'idle' | 'ended' | 'dead'

export type Session = {
  key: number
  engine: string
  id: string
  name: string
  company: string
  /** Where it was first seen. This, not a later `cd`, decides its company. */
  origin: string
  cwd: string
  pid: number | null
  pidStart: string | null
  transcript: string | null
  window: string | null
  attended: 0 | 1
  /** Until one of its events has been heard, a session is on the board but out of reach. */
  connected: 0 | 1
  /** What its engine cannot do for it; empty for nothing. */
  caveat: string
  parent: number | null
  state: SessionState
  stateAt: number
  seenAt: number
  /** Counts its turns, so that what it asked in one turn can be told from the next. */
  turn: number
  typedAt: number
  /** The owner pressed Esc, so only the owner may wake it. */
  paused: 0 | 1
  /** It stopped in the middle of a turn, and has yet to be told so. */
  cutOff: 0 | 1
  /** Its last end was a `/clear`, so a new id is about to take its place. */
  clearing: 0 | 1
  task: string
  lastWords: string
}

const MIGRATIONS = [
  `CREATE TABLE sessions (key INTEGER PRIMARY KEY AUTOINCREMENT, engine TEXT NOT NULL, id TEXT NOT NULL,
     name TEXT NOT NULL UNIQUE COLLATE NOCASE, company TEXT NOT NULL, origin TEXT NOT NULL, cwd TEXT NOT NULL,
     pid INTEGER, pidStart TEXT, transcript TEXT, window TEXT, attended INTEGER NOT NULL DEFAULT 1,
     connected INTEGER NOT NULL DEFAULT 0, caveat TEXT NOT NULL DEFAULT '',
     parent INTEGER, state TEXT NOT NULL, stateAt INTEGER NOT NULL, seenAt INTEGER NOT NULL,
     turn INTEGER NOT NULL DEFAULT 0, typedAt INTEGER NOT NULL DEFAULT 0, paused INTEGER NOT NULL DEFAULT 0,
     cutOff INTEGER NOT NULL DEFAULT 0, clearing INTEGER NOT NULL DEFAULT 0, task TEXT NOT NULL DEFAULT '',
     lastWords TEXT NOT NULL DEFAULT '');
   CREATE INDEX sessions_state ON sessions (state, stateAt);
   CREATE INDEX sessions_pid ON sessions (pid);
   CREATE TABLE session_ids (engine TEXT NOT NULL, id TEXT NOT NULL,
     session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, PRIMARY KEY (engine, id));
   CREATE INDEX session_ids_session ON session_ids (session)`,
]

const LIVE = "state IN ('working', 'waiting', 'idle')"
const LONGEST_NAME = 64
/** A tool call writes nothing to disk merely to say that its session is still there. */
const SEEN_GRAIN = 60 * SECOND

export const isLive = ({ state }: Session): boolean => state !== 'ended' && state !== 'dead'

export type Registry = ReturnType<typeof createRegistry>

export function createRegistry(deps: { db: Database; log: Log; clock: Clock; settings: SettingsFile }) {
  const { db, log, clock, settings } = deps
  migrate(db, 'sessions', MIGRATIONS)

  const get = (key: number) => db.get<Session>('SELECT * FROM sessions WHERE key = ?', key) as Session
  const named = (name: string) => db.get<Session>('SELECT * FROM sessions WHERE name = ?', name)
  const live = () => db.all<Session>(`SELECT * FROM sessions WHERE ${LIVE} ORDER BY key`)
  const find = (engine: string, id: string) =>
    db.get<Session>(
      'SELECT s.* FROM session_ids i JOIN sessions s ON s.key = i.session WHERE i.engine = ? AND i.id = ?',
      engine,
      id,
    )

  /** Writes only what differs, to the database and to `session`. Returns whether anything did. */
  function update(session: Session, changes: Partial<Session>): boolean {
    const differing = Object.entries(changes).filter(
      ([column, value]) => value !== undefined && value !== session[column as keyof Session],
    )
    db.update('sessions', session.key, Object.fromEntries(differing))
    Object.assign(session, Object.fromEntries(differing))
    return differing.length > 0
  }

  function freeName(wish: string): string {
    const stem =
      wish
        .replace(/[^\w.-]+/g, '-')
        .replace(/^[.-]+|-+$/g, '')
        .slice(0, LONGEST_NAME - 6) || 'session'
    for (let n = stem.toLowerCase() === 'all' ? 2 : 1; ; n++) {
      const name = n === 1 ? stem : `${stem}-${n}`
      if (!named(name)) return name
    }
  }

  /** The live session that `pid` is, or descends from. */
  function owning(pid: number): Session | undefined {
    for (const ancestor of lineage(pid)) {
      const session = db.get<Session>(`SELECT * FROM sessions WHERE pid = ? AND ${LIVE} ORDER BY key DESC`, ancestor)
      if (session && isRunning(ancestor, session.pidStart)) return session
    }
    return undefined
  }

  function parentOf({ engine, parentId, pid }: SessionFacts): Session | undefined {
    const starter = pid && processFacts(pid)?.parent
    const declared = parentId ? find(engine, parentId) : undefined
    const parent = (starter ? owning(starter) : undefined) ?? (declared && isLive(declared) ? declared : undefined)
    return parent?.pid === pid && pid ? undefined : parent
  }

  function learn(session: Session, facts: SessionFacts): void {
    const { cwd, pid, transcript, window, route, attended, caveat } = facts
    if (pid && pid !== session.pid) {
      const terminal = terminalOf(pid)
      update(session, {
        pid,
        pidStart: processFacts(pid)?.start ?? null,
        window: terminal ? `terminal ${terminal}` : null,
      })
    }
    if (clock() - session.seenAt > SEEN_GRAIN) update(session, { seenAt: clock() })
    if (cwd && !session.origin) update(session, { origin: cwd, company: companyOf(cwd, settings.current()) })
    const changes = {
      cwd,
      transcript,
      window,
      caveat,
      connected: route && 1,
      attended: attended === undefined ? undefined : attended ? 1 : 0,
    } as const
    if (update(session, changes)) log.appendMinor('session.changed', session.name, session)
  }

  return {
    get,
    find,
    named,
    live,
    owning,
    update,
    learn,

    /** The live sessions, and those that stopped after `since`. */
    board: (since: number) =>
      db.all<Session>(
        `SELECT * FROM sessions WHERE ${LIVE} OR (state IN ('ended', 'dead') AND stateAt > ? AND attended) ORDER BY key`,
        since,
      ),

    adopt(facts: SessionFacts): Session {
      const { engine, id, cwd = '' } = facts
      const company = companyOf(cwd, settings.current())
      const starter = parentOf(facts)
      const parent = starter?.company === company ? starter : undefined
      const own = facts.title ?? (basename(cwd) || engine)
      const name = freeName(parent ? `${parent.name}-${own}` : own)
      const now = clock()
      const row = { engine, id, name, company, origin: cwd, cwd, state: 'idle', stateAt: now, seenAt: now }
      const session = get(db.insert('sessions', { ...row, parent: parent?.key ?? null }))
      db.insert('session_ids', { engine, id, session: session.key })
      learn(session, facts)
      log.append('session.adopted', `${name} (${engine}) is on the board`, session)
      return session
    },

    /** The session whose window has just been cleared and now has the id in `facts`. It keeps its name. */
    continueAs({ engine, id, pid, cwd }: SessionFacts): Session | undefined {
      const session = db.get<Session>(
        `SELECT * FROM sessions WHERE engine = ? AND (clearing OR (pid = ? AND ${LIVE}))
           AND (pid = ? OR ((pid IS NULL OR ? IS NULL) AND cwd = ?)) ORDER BY clearing DESC, stateAt DESC`,
        ...[engine, pid ?? null, pid ?? null, pid ?? null, cwd ?? null],
      )
      if (!session) return undefined
      db.insert('session_ids', { engine, id, session: session.key })
      update(session, { id, clearing: 0, task: '', lastWords: '' })
      return session
    },

    isClearing: (pid?: number) =>
      db.get('SELECT 1 FROM sessions WHERE pid = ? AND clearing', pid ?? null) !== undefined,

    setState(session: Session, state: SessionState): void {
      if (state === session.state) return
      update(session, { state, stateAt: clock() })
      log.appendMinor('session.state', `${session.name} is ${state}`, session)
    },

    /** An ended session gives its name up to one that asks for it. */
    rename(session: Session, name: string): void {
      if (!/^[A-Za-z0-9._-]+$/.test(name) || name.length > LONGEST_NAME || name.toLowerCase() === 'all')
        throw new RostrumError(
          'usage',
          `"${name.slice(0, 80)}" cannot be a session's name.`,
          `Use up to ${LONGEST_NAME} letters, digits, dots, dashes and underscores, and not "all".`,
        )
      const holder = named(name)
      if (holder && holder.key !== session.key) {
        if (isLive(holder)) throw new RostrumError('duplicate', `The name ${name} is taken.`, 'Choose another.')
        update(holder, { name: freeName(name) })
      }
      const was = session.name
      if (update(session, { name })) log.append('session.renamed', `${was} is now ${name}`, session)
    },

    /** With no process known, a session is live until it has been silent for a day. */
    isGone: ({ pid, pidStart, seenAt }: Session, thorough?: boolean): boolean =>
      pid ? !isRunning(pid, pidStart, thorough) : clock() - seenAt > DAY,

    /** Applies edited settings. Returns the sessions whose company changed. */
    restamp: (): Session[] =>
      db
        .all<Session>('SELECT * FROM sessions')
        .filter((session) => update(session, { company: companyOf(session.origin, settings.current()) })),
  }
}
