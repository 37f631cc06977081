import { createRequire } from 'node:module'
import type { DatabaseSync as Driver } from '@photostructure/sqlite'

export type Value = string | number | null
type Connection = InstanceType<typeof Driver>

/** Node 20 has no SQLite of its own; the package has the same interface. */
export function connect(path: string): Connection {
  const driver =
    process.getBuiltinModule('node:sqlite') ?? createRequire(import.meta.filename)('@photostructure/sqlite')
  return new (driver as { DatabaseSync: typeof Driver }).DatabaseSync(path)
}

export type Database = ReturnType<typeof openDatabase>

export function openDatabase(path: string) {
  const connection = connect(path)
  // secure_delete overwrites a scrubbed secret instead of leaving it in a free page.
  connection.exec(`PRAGMA journal_mode = WAL; PRAGMA synchronous = FULL; PRAGMA foreign_keys = ON;
    PRAGMA secure_delete = ON; PRAGMA busy_timeout = 1000; PRAGMA journal_size_limit = 4000000`)

  const statements = new Map<string, ReturnType<Connection['prepare']>>()
  function prepared(sql: string) {
    const statement = statements.get(sql) ?? connection.prepare(sql)
    statements.set(sql, statement)
    return statement
  }

  let committed: (() => void)[] | undefined

  return {
    exec: (sql: string) => connection.exec(sql),
    get: <Row>(sql: string, ...values: Value[]) => prepared(sql).get(...values) as Row | undefined,
    all: <Row>(sql: string, ...values: Value[]) => prepared(sql).all(...values) as Row[],
    /** Returns how many rows changed. */
    run: (sql: string, ...values: Value[]) => Number(prepared(sql).run(...values).changes),

    /** Returns the new row's id. Table and column names come from the code, never from input. */
    insert(table: string, row: Record<string, Value>): number {
      const columns = Object.keys(row)
      const sql = `INSERT INTO ${table} (${columns}) VALUES (${columns.map(() => '?')})`
      return Number(prepared(sql).run(...Object.values(row)).lastInsertRowid)
    },

    update(table: string, rowid: number, changes: Record<string, Value>): void {
      const columns = Object.keys(changes).map((column) => `${column} = ?`)
      if (columns.length)
        prepared(`UPDATE ${table} SET ${columns} WHERE rowid = ?`).run(...Object.values(changes), rowid)
    },

    /** All or nothing. An inner call joins the outer one. */
    transaction<T>(work: () => T): T {
      if (committed) return work()
      const callbacks: (() => void)[] = []
      let result: T
      prepared('BEGIN').run()
      committed = callbacks
      try {
        result = work()
        prepared('COMMIT').run()
      } catch (error) {
        if (connection.isTransaction) connection.exec('ROLLBACK')
        throw error
      } finally {
        committed = undefined
      }
      for (const callback of callbacks) callback()
      return result
    },

    /** Runs `callback` once what has been written so far is on disk, and never if it is rolled back. */
    afterCommit(callback: () => void): void {
      if (committed) committed.push(callback)
      else callback()
    },

    /** After a secret has been overwritten: empties the write-ahead log, which still holds the old page. */
    scrub(): void {
      const truncate = () => connection.exec('PRAGMA wal_checkpoint(TRUNCATE)')
      if (committed) committed.push(truncate)
      else truncate()
    },

    close: () => connection.close(),
  }
}
