import type { Database } from './database.ts'
import { migrate } from './migrate.ts'

export type Meta = ReturnType<typeof createMeta>

/** Single values that outlive the daemon: the desk's port, this machine's tag. */
export function createMeta(db: Database) {
  migrate(db, 'meta', ['CREATE TABLE meta (name TEXT PRIMARY KEY, value TEXT NOT NULL)'])
  return {
    get: (name: string) => db.get<{ value: string }>('SELECT value FROM meta WHERE name = ?', name)?.value,
    set(name: string, value: string): string {
      db.run('REPLACE INTO meta VALUES (?, ?)', name, value)
      return value
    },
  }
}
