import { rmSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { gitIn, makeRepo, writeFiles } from '../../testing/scratch.ts'
import { landingOrder } from './index.ts'
import { countProcesses } from './testing/processes.ts'
import { project, summary, text } from './testing/project.ts'

const start = (files = {}) => project(makeRepo({ 'app.js': text(), 'lib/util.js': text({ 1: 'util' }), ...files }))

test('edits to different parts of one file are no finding', async () => {
  const { a, b, found } = start()
  writeFiles(a, { 'app.js': text({ 2: 'from a' }) })
  writeFiles(b, { 'app.js': text({ 20: 'from b' }) })
  expect(await found()).toEqual([])
})

test("a conflict shows each side's lines as numbered in its own file, and who goes first", async () => {
  const { a, b, scan, commit } = start()
  writeFiles(a, { 'app.js': text({ 2: 'one\ntwo\nthree', 20: 'from a\n=======' }) })
  writeFiles(b, { 'app.js': text({ 20: 'from b' }) })
  commit(b)
  expect((await scan()).findings).toMatchObject([
    {
      sides: [{ root: a }, { root: b }],
      clashes: [
        {
          paths: ['app.js'],
          what: 'contents',
          hunks: [
            [
              { start: 22, count: 2, text: 'from a\n=======' },
              { start: 20, count: 1, text: 'from b' },
            ],
          ],
        },
      ],
      first: { side: 1, reason: 'its work is all committed' },
    },
  ])
})

test('a finding keeps its key while it grows, stays bounded, and goes when it is mended', async () => {
  const { a, b, scan } = start()
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  writeFiles(b, { 'app.js': text({ 5: 'b' }) })
  const [{ key }] = (await scan()).findings
  for (const root of [a, b]) for (let n = 0; n < 25; n++) writeFiles(root, { [`new/${n}`]: `${root}\n`.repeat(500) })
  const [grown] = (await scan()).findings
  expect([grown.key, grown.paths.length, grown.clashes.length]).toEqual([key, 26, 20])
  expect(grown.clashes.find(({ paths }) => paths[0] !== 'app.js').hunks[0][0]).toMatchObject({
    count: 500,
    truncated: true,
  })
  gitIn(b, 'stash', '-u')
  expect((await scan()).findings).toEqual([])
})

test('finds conflicts in which no path is shared', async () => {
  const { a, b, found } = start()
  gitIn(a, 'mv', 'lib', 'core')
  writeFiles(b, { 'lib/new.js': 'new\n' })
  expect(await found()).toEqual(['conflict a+b core/new.js,lib/new.js'])
  rmSync(join(b, 'lib/new.js'))
  writeFiles(a, { tools: 'a file\n' })
  writeFiles(b, { 'tools/run.js': 'in a folder\n' })
  expect(await found()).toEqual(['conflict a+b tools'])
})

test('follows an uncommitted rename to the lines that conflict', async () => {
  const { a, b, scan } = start()
  rmSync(join(a, 'app.js'))
  writeFiles(a, { 'main.js': text({ 9: 'a' }) })
  writeFiles(b, { 'app.js': text({ 9: 'b' }) })
  expect((await scan()).findings[0].clashes).toMatchObject([
    { paths: ['main.js'], hunks: [[{ start: 9 }, { start: 9 }]] },
  ])
})

test('a conflict with the default branch is not blamed on a sibling that branched later', async () => {
  const { main, a, commit, worktree, found, scan } = start()
  writeFiles(a, { 'app.js': text({ 5: 'a', 25: 'a' }), 'lib/util.js': 'rewritten\n' })
  writeFiles(main, { 'app.js': text({ 5: 'main' }) })
  rmSync(join(main, 'lib/util.js'))
  commit(main)
  const c = worktree('c')
  writeFiles(c, { 'app.js': text({ 5: 'main', 15: 'c' }) })
  expect(await found([a, c, main])).toEqual(['conflict a+main app.js,lib/util.js'])

  writeFiles(c, { 'app.js': text({ 5: 'main', 25: 'c' }) })
  const [, sibling] = (await scan([a, c])).findings
  expect(sibling.clashes).toMatchObject([{ paths: ['app.js'], hunks: [[{ start: 25 }, { start: 25 }]] }])
  expect(sibling.first).toEqual({ side: 1, reason: 'the other must first catch up with the default branch' })
})

test('a branch stacked on another does not conflict with it', async () => {
  const { a, b, commit, found } = start()
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  commit(a)
  gitIn(b, 'merge', 'a')
  writeFiles(b, { 'app.js': text({ 5: 'b' }) })
  expect(await found()).toEqual([])
})

test('a branch that was squashed into the default branch does not conflict with work built on it', async () => {
  const { main, a, commit, worktree, found } = start()
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  commit(a)
  gitIn(main, 'merge', '--squash', 'a')
  gitIn(main, 'commit', '-qm', 'Squashed')
  const later = worktree('later')
  writeFiles(later, { 'app.js': text({ 5: 'later' }) })
  expect(await found([a, later])).toEqual([])
})

test('merge=union in .gitattributes is honoured', async () => {
  const { a, b, found } = start({ '.gitattributes': 'NEWS merge=union\n', NEWS: 'old\n' })
  writeFiles(a, { NEWS: 'old\na\n' })
  writeFiles(b, { NEWS: 'old\nb\n' })
  expect(await found()).toEqual([])
})

test('starts no process while nothing changes, and two for an edit', async () => {
  const { a, b, scanner, scan } = start()
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  writeFiles(b, { 'app.js': text({ 25: 'b' }) })
  await scan()
  expect(await countProcesses(() => scanner.scan([a, b]))).toBe(0)
  writeFiles(b, { 'app.js': text({ 5: 'b' }) })
  expect(await countProcesses(() => scanner.scan([a, b], new Map([[b, [join(b, 'app.js')]]])))).toBe(2)
  expect(summary((await scanner.scan([a, b])).findings)).toEqual(['conflict a+b app.js'])
})

test('a hint updates the hinted paths and keeps the rest', async () => {
  const { a, scanner } = start()
  const dirtyAfter = async (hint) =>
    (await scanner.scan([a], new Map([[a, hint]]))).worktrees[0].dirty.map(({ path }) => path)
  writeFiles(a, { 'app.js': 'changed\n', 'notes.md': 'x' })
  expect(await dirtyAfter([])).toEqual(['app.js', 'notes.md'])
  writeFiles(a, { 'app.js': text(), '*.md': 'x', 'unhinted.md': 'x' })
  expect(await dirtyAfter(['app.js', '*.md', '/elsewhere/file'])).toEqual(['*.md', 'notes.md'])
  writeFiles(a, { '.gitignore': '*.md\n' })
  expect(await dirtyAfter(['.gitignore'])).toEqual(['.gitignore'])
})

test('notices without a hint that HEAD or the default branch moved', async () => {
  const { main, a, scanner, commit } = start()
  await scanner.scan([a])
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  commit(a)
  gitIn(main, 'pack-refs', '--all')
  expect((await scanner.scan([a])).worktrees).toMatchObject([
    {
      branch: 'a',
      head: gitIn(a, 'rev-parse', 'HEAD'),
      dirty: [],
      committed: ['app.js'],
      ahead: 1,
      defaultBranch: 'main',
    },
  ])
  writeFiles(main, { 'app.js': text({ 5: 'main' }) })
  commit(main)
  expect(summary((await scanner.scan([a])).findings)).toEqual(['conflict a+main app.js'])
})

test('suggests landing finished work first and says who must catch up', async () => {
  const { main, a, b, worktree, commit, scan } = start()
  const c = worktree('c')
  writeFiles(a, { 'app.js': text({ 5: 'a' }) })
  writeFiles(b, { 'app.js': text({ 5: 'b' }) })
  commit(b)
  writeFiles(c, { one: '1', two: '2' })
  const result = await scan([main, a, b, c])
  expect(landingOrder(result, result.worktrees[0].repository)).toEqual([
    { root: b, branch: 'b', after: [], reason: 'goes before a' },
    { root: a, branch: 'a', after: [b], reason: 'must catch up after b' },
    { root: c, branch: 'c', after: [], reason: 'collides with nothing' },
  ])
})
