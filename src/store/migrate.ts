import { RostrumError } from '../base/errors.ts'
import type { Database } from './database.ts'

/** Brings one feature's tables up to date. A step's number is its place in the list, so steps are only ever added. */
export function migrate(db: Database, feature: string, steps: string[]): void {
  db.transaction(() => {
    db.exec('CREATE TABLE IF NOT EXISTS migrations (feature TEXT PRIMARY KEY, version INTEGER NOT NULL)')
    const version =
      db.get<{ version: number }>('SELECT version FROM migrations WHERE feature = ?', feature)?.version ?? 0
    if (version > steps.length)
      throw new RostrumError(
        'failed',
        `The database was written by a newer Rostrum (${feature} is at version ${version}).`,
        'Install that version or a later one. The data is untouched.',
      )
    if (version === steps.length) return
    for (const step of steps.slice(version)) db.exec(step)
    db.run('REPLACE INTO migrations VALUES (?, ?)', feature, steps.length)
  })
}
