import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gitIn, makeRepo, scratch, writeFiles } from '../../testing/scratch.ts'
import { createScanner } from './index.ts'

const scanner = createScanner({ storeDir: scratch() })

test('status tells staged, unstaged and untracked apart, within pathspecs', async () => {
  const root = makeRepo({ 'src/a.js': 'a', 'src/b.js': 'b', gone: 'c', kept: 'd', '.gitignore': '*.log\n' })
  writeFiles(root, { 'src/a.js': 'staged', 'src/b.js': 'unstaged', 'src/new/c.md': '', 'x.log': '' })
  gitIn(root, 'add', 'src/a.js')
  gitIn(root, 'rm', '--cached', 'kept')
  rmSync(join(root, 'gone'))
  const list = async (options?) =>
    (await scanner.status(root, options)).map((file) =>
      [file.path, ...Object.keys(file).filter((key) => file[key] === true)].join(' '),
    )
  expect(await list()).toEqual([
    'gone unstaged',
    'kept staged untracked',
    'src/a.js staged',
    'src/b.js unstaged',
    'src/new/c.md untracked',
  ])
  expect(await list({ cwd: join(root, 'src'), pathspecs: ['*.js', ':!a.js'] })).toEqual(['src/b.js unstaged'])
  expect(await list({ ignored: true, pathspecs: ['*.log'] })).toEqual(['x.log untracked'])
})

test('a fingerprint changes with the file, and not with staging', async () => {
  const root = makeRepo()
  const fingerprint = async () => (await scanner.status(root))[0].fingerprint
  writeFiles(root, { 'README.md': 'one' })
  const first = await fingerprint()
  gitIn(root, 'add', '-A')
  expect(await fingerprint()).toBe(first)
  writeFiles(root, { 'README.md': 'two' })
  expect(await fingerprint()).not.toBe(first)
})

test('lists stashes with their branch, newest first', async () => {
  const root = makeRepo()
  expect(await scanner.stashes(root)).toEqual([])
  for (const message of ['first: try', 'second']) {
    writeFiles(root, { 'README.md': message })
    gitIn(root, 'stash', '-m', message)
    gitIn(root, 'checkout', '-q', '--detach')
  }
  expect(await scanner.stashes(root)).toEqual([
    { commit: gitIn(root, 'rev-parse', 'stash'), message: 'second', branch: undefined },
    { commit: gitIn(root, 'rev-parse', 'stash@{1}'), message: 'first: try', branch: 'main' },
  ])
})
