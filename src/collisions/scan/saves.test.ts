import { chmodSync, existsSync, readdirSync, readFileSync, readlinkSync, rmSync, statSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { DAY, HOUR } from '../../base/clock.ts'
import { gitIn, makeRepo, scratch, writeFiles } from '../../testing/scratch.ts'
import { createScanner } from './index.ts'
import { countProcesses } from './testing/processes.ts'
import { project, summary, text } from './testing/project.ts'

const read = (root, path) => readFileSync(join(root, path), 'latin1')

test('a restart later, restores bytes, modes, links and deletions', async () => {
  const [root, storeDir] = [makeRepo({ old: 'old' }), scratch()]
  writeFiles(root, { 'bin/run': Buffer.from([0, 255, 13, 10]) })
  chmodSync(join(root, 'bin/run'), 0o750)
  symlinkSync('nowhere', join(root, 'link'))
  rmSync(join(root, 'old'))
  const id = await createScanner({ storeDir }).save(root, ['bin', 'link', 'old'])
  gitIn(root, 'stash', '-u')

  await createScanner({ storeDir }).restore(id)
  expect(read(root, 'bin/run')).toBe('\0\xff\r\n')
  expect(statSync(join(root, 'bin/run')).mode & 0o777).toBe(0o750)
  expect([readlinkSync(join(root, 'link')), existsSync(join(root, 'old'))]).toEqual(['nowhere', false])
})

test('saves newer work before overwriting it, and restores only the paths asked for', async () => {
  const [root, scanner] = [scratch(), createScanner({ storeDir: scratch() })]
  writeFiles(root, { one: 'saved', two: 'saved', same: 'saved' })
  const id = await scanner.save(root, ['one', 'two', 'same'])
  writeFiles(root, { one: 'newer', two: 'newer' })
  const { paths, displaced } = await scanner.restore(id, ['one', 'same'])
  expect([paths, read(root, 'one'), read(root, 'two')]).toEqual([['one'], 'saved', 'newer'])
  await scanner.restore(displaced)
  expect(read(root, 'one')).toBe('newer')
})

test('never writes through a link that has replaced a folder', async () => {
  const [root, outside, scanner] = [scratch(), scratch(), createScanner({ storeDir: scratch() })]
  writeFiles(root, { 'dir/file': 'saved' })
  const id = await scanner.save(root, ['dir/file'])
  rmSync(join(root, 'dir'), { recursive: true })
  symlinkSync(outside, join(root, 'dir'))
  await scanner.restore(id)
  expect([read(root, 'dir/file'), readdirSync(outside)]).toEqual(['saved', []])
})

test('refuses paths outside the root, and saves or paths that it does not have', async () => {
  const [root, scanner] = [scratch(), createScanner({ storeDir: scratch() })]
  await expect(scanner.save(root, ['../x'])).rejects.toMatchObject({ kind: 'usage' })
  await expect(scanner.restore('../work')).rejects.toMatchObject({ kind: 'missing' })
  await expect(scanner.restore(await scanner.save(root, ['a']), ['b'])).rejects.toMatchObject({ kind: 'missing' })
})

test('pruning drops the oldest saves beyond the budget, and any after two weeks', async () => {
  let time = Date.now()
  const [root, scanner] = [scratch(), createScanner({ storeDir: scratch(), now: () => time, maxBytes: 15 })]
  writeFiles(root, { file: '0123456789' })
  await scanner.save(root, ['file'])
  time += 2 * HOUR
  const id = await scanner.save(root, ['file'])
  await scanner.prune()
  expect(await scanner.saves()).toMatchObject([{ id }])
  time += 15 * DAY
  await scanner.prune()
  expect(await scanner.saves()).toEqual([])
})

test('pruning empties the work folder without losing a finding', async () => {
  const { a, b, storeDir, scan } = project(makeRepo({ 'app.js': text() }))
  for (const root of [a, b]) writeFiles(root, { 'app.js': text({ 5: root }) })
  await scan()
  const scanner = createScanner({ storeDir, maxBytes: 0 })
  await scanner.scan([a, b])
  await scanner.prune()
  expect(await countProcesses(() => scanner.scan([a, b]))).toBe(0)
  expect(summary((await scanner.scan([a, b], new Map([[a, 'all']]))).findings)).toEqual(['conflict a+b app.js'])
  await scanner.scan([])
  await scanner.prune()
  expect(readdirSync(join(storeDir, 'work'))).toEqual([])
})
