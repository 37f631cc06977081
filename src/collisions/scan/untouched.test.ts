import { createHash } from 'node:crypto'
import { chmodSync, existsSync, lstatSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { gitIn, makeRepo, scratch, writeFiles } from '../../testing/scratch.ts'
import { project, text } from './testing/project.ts'

const sha256 = (content) => createHash('sha256').update(content).digest('hex')

function everythingIn(dir) {
  return readdirSync(dir, { recursive: true }).map((name) => {
    const stat = lstatSync(join(dir, name), { bigint: true })
    return [name, stat.mtimeNs, stat.ctimeNs, stat.isFile() && sha256(readFileSync(join(dir, name)))].join()
  })
}

test('no byte or timestamp of the repository or its worktrees changes', async () => {
  const { main, a, b, commit, scanner, found } = project(makeRepo({ 'app.js': text(), 'lib/x.js': text({ 1: 'x' }) }))
  gitIn(main, 'gc', '-q')
  writeFiles(a, { 'app.js': text({ 5: 'a' }), 'lib/x.js': text({ 1: 'x', 5: 'both', 25: 'a' }) })
  commit(a)
  gitIn(a, 'sparse-checkout', 'set', '--sparse-index', 'elsewhere')
  gitIn(b, 'update-index', '--split-index')
  // The merged lib/x.js is a loose object that exists already, and copy.js is a packed one.
  writeFiles(b, { 'app.js': text({ 5: 'b' }), 'lib/x.js': text({ 1: 'x', 5: 'both' }), 'copy.js': text() })
  writeFiles(main, { 'app.js': 'stashed' })
  gitIn(main, 'stash')
  utimesSync(join(main, 'app.js'), 1, 1)

  const before = everythingIn(dirname(main))
  expect(await found([main, a, b])).toEqual(['conflict a+b app.js'])
  await Promise.all([scanner.status(main), scanner.stashes(b), scanner.save(b, ['app.js']), scanner.prune()])
  expect(everythingIn(dirname(main))).toEqual(before)
})

test('runs no hook, filter, merge driver or fsmonitor, and says what it could not compare', async () => {
  const attributes = 'secret filter=crypt\nlock merge=custom\nmine merge=ours\n'
  const files = { secret: 'old\n', lock: 'old\n', mine: 'old\n' }
  const { main, a, b, scanner, found } = project(makeRepo({ '.gitattributes': attributes, ...files }))
  const marker = join(scratch(), 'ran')
  const program = `touch ${marker}`
  for (const key of ['filter.crypt.clean', 'merge.custom.driver', 'core.fsmonitor']) gitIn(main, 'config', key, program)
  gitIn(main, 'config', 'merge.ours.driver', 'true')
  writeFiles(main, { '.git/hooks/post-index-change': `#!/bin/sh\n${program}\n` })
  chmodSync(join(main, '.git/hooks/post-index-change'), 0o755)
  writeFiles(a, { secret: 'aaa\n', lock: 'a\n', mine: 'a\n' })
  writeFiles(b, { secret: 'bbb\n', lock: 'b\n', mine: 'b\n' })
  expect((await found()).sort()).toEqual([
    expect.stringMatching(/^lock .*merge driver/),
    expect.stringMatching(/^secret .*"crypt"/),
  ])
  await scanner.status(a)
  expect(existsSync(marker)).toBe(false)
})

test('an LFS file is dirty, and conflicts, only when its content changed', async () => {
  const pointer = `version https://git-lfs.github.com/spec/v1\noid sha256:${sha256('pixels')}\nsize 6\n`
  const { main, a, b, scanner, found } = project(
    makeRepo({ '.gitattributes': '*.psd filter=lfs -text\n', 'x.psd': pointer }),
  )
  gitIn(main, 'config', 'filter.lfs.clean', 'false')
  writeFiles(a, { 'x.psd': 'pixels' })
  writeFiles(b, { 'x.psd': 'other pixels' })
  expect(await scanner.status(a)).toEqual([])
  expect(await found()).toEqual([])
  writeFiles(a, { 'x.psd': 'third pixels' })
  expect(await found()).toEqual(['conflict a+b x.psd'])
})

const crlf = (lines) => lines.replaceAll('\n', '\r\n')

test.each([
  ['LF', text()],
  ['CRLF', crlf(text())],
])('autocrlf makes no false conflict in a file committed with %s', async (_, committed) => {
  const { main, a, b, commit, found } = project(makeRepo({ 'app.js': committed }))
  gitIn(main, 'config', 'core.autocrlf', 'true')
  writeFiles(a, { 'app.js': crlf(text({ 5: 'a' })) })
  commit(a)
  writeFiles(b, { 'app.js': crlf(text({ 25: 'b' })) })
  expect(await found()).toEqual([])
})
