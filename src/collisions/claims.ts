import { join } from 'node:path'
import { type Clock, MINUTE } from '../base/clock.ts'
import { attempt } from '../base/files.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import type { Database, Value } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { FileIntent } from './intents.ts'
import { fingerprintOf } from './scan/disk.ts'

/** After this long without work, a session's files may be edited by others. A file outside git is let go after as long. */
export const IDLE_AFTER = 10 * MINUTE

export type Claim = {
  /** Absolute, with symlinks resolved. */
  path: string
  session: number
  /** The worktree that holds it; empty outside any repository, and for a file that git ignores. */
  root: string
  /** 0 for a change that was only inferred from git, and so is probably the session's. */
  sure: 0 | 1
  /** While the call that took it has not ended: that call, and the file's fingerprint before it. */
  call: string | null
  before: string | null
  /** What to go back to if that call changes nothing: null for no claim, or the earlier `sure`. */
  was: 0 | 1 | null
  /** Kept through a hand-over, although the file is clean. */
  reserved: 0 | 1
  byShell: 0 | 1
  at: number
}

const MIGRATIONS = [
  `CREATE TABLE file_claims (path TEXT NOT NULL, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     root TEXT NOT NULL, sure INTEGER NOT NULL, call TEXT, before TEXT, was INTEGER, reserved INTEGER NOT NULL DEFAULT 0,
     byShell INTEGER NOT NULL DEFAULT 1, at INTEGER NOT NULL, PRIMARY KEY (path, session));
   CREATE INDEX file_claims_root ON file_claims (root, session);
   CREATE INDEX file_claims_session ON file_claims (session, call)`,
]

const stamp = (path: string) => attempt(() => fingerprintOf(path)) ?? ''

export type FileClaims = ReturnType<typeof createFileClaims>

/** Who holds which file. */
export function createFileClaims({ db, log, clock }: { db: Database; log: Log; clock: Clock }) {
  migrate(db, 'file-claims', MIGRATIONS)
  const listeners: (() => void)[] = []
  const select = (where: string, ...values: Value[]) =>
    db.all<Claim>(`SELECT * FROM file_claims WHERE ${where}`, ...values)

  function end(claims: Claim[]): Claim[] {
    for (const { path, session } of claims)
      db.run('DELETE FROM file_claims WHERE path = ? AND session = ?', path, session)
    if (claims.length) {
      log.appendMinor('collision.freed', `${claims.length} claims ended`)
      for (const listener of listeners) listener()
    }
    return claims
  }

  return {
    end,
    /** Runs in the transaction that ends claims. */
    onEnd: (listener: () => void) => void listeners.push(listener),
    on: (path: string) => select('path = ?', path),
    /** Every claim whose path starts with `prefix`. */
    under: (prefix: string) => select('path >= ? AND path < ?', prefix, `${prefix}\u{10ffff}`),
    inRoot: (root: string) => select('root = ?', root),
    of: ({ key }: Session) => select('session = ? ORDER BY path', key),
    othersIn: (root: string, { key }: Session) =>
      db.get('SELECT 1 FROM file_claims WHERE root = ? AND session != ?', root, key) !== undefined,
    /** The claims on files that more than one session has edited. */
    shared: () =>
      select('sure AND path IN (SELECT path FROM file_claims WHERE sure GROUP BY path HAVING count(*) > 1)'),

    /** Taken before the call runs, so that two first edits have one winner. */
    take(session: Session, call: Call, { path, root = '', byShell }: FileIntent): void {
      db.run(
        `INSERT INTO file_claims (path, session, root, sure, call, before, byShell, at) VALUES (?, ?, ?, 1, ?, ?, ?, ?)
         ON CONFLICT DO UPDATE SET was = iif(call IS NULL, sure, was), before = coalesce(before, excluded.before), sure = 1,
           call = excluded.call, root = excluded.root, byShell = excluded.byShell, at = excluded.at`,
        ...[path, session.key, root, call.key, stamp(path), Number(byShell), clock()],
      )
    },

    /** A call has ended; with none named, the whole turn has. Returns the claims whose file it changed. */
    settle(session: Session, call?: Call): Claim[] {
      const pending = call
        ? select('session = ? AND call = ?', session.key, call.key)
        : select('session = ? AND call IS NOT NULL', session.key)
      const changed = pending.filter(({ path, before }) => stamp(path) !== before)
      end(pending.filter((claim) => !changed.includes(claim) && claim.was === null))
      for (const claim of pending)
        db.run(
          'UPDATE file_claims SET call = NULL, before = NULL, was = NULL, sure = ?, reserved = reserved AND ?, at = ? WHERE path = ? AND session = ?',
          ...[
            changed.includes(claim) ? 1 : (claim.was ?? 1),
            Number(!changed.includes(claim)),
            clock(),
            claim.path,
            session.key,
          ],
        )
      return changed
    },

    /** A file that somebody has claimed stays theirs, whatever another's formatter does to it. */
    infer: (session: number, path: string, root: string) =>
      void db.run(
        `INSERT OR IGNORE INTO file_claims (path, session, root, sure, at) SELECT ?, ?, ?, 0, ?
         WHERE NOT EXISTS (SELECT 1 FROM file_claims WHERE path = ? AND sure)`,
        ...[path, session, root, clock(), path],
      ),

    /** Ends those of `claims` whose change has been committed or reverted. Git was asked at `askedAt`. */
    endClean(claims: Claim[], root: string, dirty: { path: string }[], askedAt: number): void {
      const paths = new Set(dirty.map(({ path }) => join(root, path)))
      end(
        claims.filter(
          ({ path, call, reserved, at }) => !paths.has(path) && call === null && !reserved && at <= askedAt,
        ),
      )
    },

    /** Git will never see these files change, so their claims run out by time. */
    markIgnored(paths: string[]): void {
      for (const path of paths) db.run("UPDATE file_claims SET root = '' WHERE path = ? AND NOT byShell", path)
    },

    reserve(session: Session, reserved: boolean): void {
      db.run('UPDATE file_claims SET reserved = ?, at = ? WHERE session = ?', Number(reserved), clock(), session.key)
    },

    /** Gives claims to another session, or puts them at other paths. */
    move(claims: Claim[], changes: (claim: Claim) => Partial<Claim>): void {
      for (const claim of claims) {
        const moved = { ...claim, at: clock(), ...changes(claim) }
        db.run('DELETE FROM file_claims WHERE path = ? AND session = ?', moved.path, moved.session)
        db.insert('file_claims', moved)
      }
      end(claims)
    },

    /** No commit ever ends a claim outside git, or one on a clean file that was handed over. */
    expire: (exceptOf: number[]) =>
      void end(
        select("(root = '' OR reserved) AND call IS NULL AND at < ?", clock() - IDLE_AFTER).filter(
          ({ session }) => !exceptOf.includes(session),
        ),
      ),
  }
}
