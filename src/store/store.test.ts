import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../testing/scratch.ts'
import { openDatabase } from './database.ts'
import { createLog } from './log.ts'
import { migrate } from './migrate.ts'

const open = () => openDatabase(join(scratch(), 'test.db'))

test('migrations run once each, keep the rows, and refuse a newer database', () => {
  const db = open()
  const steps = ['CREATE TABLE notes (text)', 'ALTER TABLE notes ADD COLUMN done DEFAULT 0']
  migrate(db, 'notes', steps.slice(0, 1))
  db.insert('notes', { text: 'kept' })
  migrate(db, 'notes', steps)
  migrate(db, 'notes', steps)
  expect(() => migrate(db, 'notes', steps.slice(0, 1))).toThrow('newer Rostrum')
  expect(db.all('SELECT * FROM notes')).toEqual([{ text: 'kept', done: 0 }])
})

test('listeners hear nothing of a transaction that is rolled back', () => {
  const db = open()
  const log = createLog(db, Date.now)
  const heard = []
  log.subscribe(({ text }) => heard.push(text))
  const failing = () => {
    log.append('daemon.test', 'lost')
    throw new Error('no')
  }
  expect(() => db.transaction(failing)).toThrow('no')
  db.transaction(() => log.append('daemon.test', 'kept'))
  expect([heard, log.recent(10).map(({ text }) => text)]).toEqual([['kept'], ['kept']])
})
