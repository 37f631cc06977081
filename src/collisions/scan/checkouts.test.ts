import { chmodSync, readdirSync, rmSync, truncateSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { gitIn, makeRepo, scratch, writeFiles } from '../../testing/scratch.ts'
import { repositoryId } from './identity.ts'
import { countProcesses } from './testing/processes.ts'
import { project, summary, text } from './testing/project.ts'

afterEach(() => vi.unstubAllEnvs())

const start = () => project(makeRepo({ 'app.js': text(), 'lib/x.js': 'x\n', 'docs/y.md': 'y\n' }))

function disagree(...roots) {
  for (const root of roots) writeFiles(root, { 'app.js': text({ 5: root }) })
}

function clone(main, name, ...flags) {
  gitIn(dirname(main), 'clone', '-q', ...flags, `file://${main}`, name)
  return join(dirname(main), name)
}

test.each([
  'git@github.com:Acme/Shop.git',
  'https://user:token@github.com/acme/shop/',
  'ssh://git@ssh.github.com:443/acme/shop.git',
  'gh:acme/shop',
])('%s is github.com/acme/shop', (url) => {
  const config = new Map([
    ['remote.origin.url', url],
    ['url.https://github.com/.insteadof', 'gh:'],
  ])
  expect(repositoryId({}, config)).toBe('github.com/acme/shop')
})

test('clones of one remote are compared, unpushed commits on the default branch included', async () => {
  const { main, commit, scan } = start()
  const [one, two] = [clone(main, 'one'), clone(main, 'two')]
  disagree(one, two)
  commit(one)
  const { findings, worktrees } = await scan([one, two])
  expect(findings).toMatchObject([{ sides: [{ root: one }, { root: two }] }])
  expect(worktrees).toMatchObject([{ ahead: 1, defaultBranch: 'origin/main' }, { ahead: 0 }])
})

test('unrelated repositories are not compared', async () => {
  const [one, two] = [start(), start()]
  disagree(one.a, two.a)
  expect(await one.found([one.a, two.a])).toEqual([])
})

test('detached heads and unborn branches are read like any other', async () => {
  const { a, b, scan } = start()
  const unborn = scratch()
  gitIn(unborn, 'init', '-q')
  gitIn(a, 'checkout', '-q', '--detach')
  disagree(a, b, unborn)
  const { worktrees, findings, problems } = await scan([a, b, unborn])
  expect([summary(findings), problems]).toEqual([['conflict +b app.js'], []])
  expect(worktrees.find(({ root }) => root === unborn)).toMatchObject({
    branch: 'main',
    head: undefined,
    dirty: [{ untracked: true }],
  })
})

test('during a rebase the branch is compared as it was, without the conflict markers', async () => {
  const { main, a, b, commit, scan } = start()
  disagree(main, a)
  for (const root of [main, a]) commit(root)
  expect(() => gitIn(a, 'rebase', 'main')).toThrow()
  const { worktrees, findings, problems } = await scan([a, b])
  expect(worktrees[0]).toMatchObject({ branch: 'a', operation: 'rebase', dirty: [{ path: 'app.js' }], ahead: 1 })
  expect(findings).toMatchObject([{ clashes: [{ hunks: [[{ text: a }, { text: main }]] }] }])
  expect(problems).toMatchObject([{ root: a, mend: 'Finish or abort the rebase.' }])
})

test('a nested worktree is not part of its parent, nor taken for it once deleted', async () => {
  const { main, found, scanner } = start()
  const nested = join(main, 'trees/n')
  gitIn(main, 'worktree', 'add', '-q', nested)
  disagree(main, nested)
  expect(await found([main, nested])).toEqual(['conflict main+n app.js'])
  expect(await scanner.status(main)).toMatchObject([{ path: 'app.js' }])
  rmSync(nested, { recursive: true })
  expect(await found([main, nested])).toEqual([expect.stringContaining('no git worktree')])
})

test('a broken worktree is named, costs nothing while it stays broken, and stops no other', async () => {
  const { main, a, b, worktree, scanner, found } = start()
  const [c, d] = [worktree('c'), worktree('d')]
  writeFiles(main, { '.git/worktrees/c/index': 'not an index', '.git/refs/heads/d': `${'1'.repeat(40)}\n` })
  disagree(a, b)
  const unreadable = expect.stringContaining('Could not read')
  expect(await found([a, b, c, d])).toEqual(['conflict a+b app.js', unreadable, unreadable])
  expect(await countProcesses(() => scanner.scan([a, b, c, d]))).toBe(0)
})

test('odd file names are compared', async () => {
  const { a, b, scan } = start()
  const names = ['-rf', ':(top)x', '[ab]*?', 'new\nline', 'with "space"\t', 'żółć/日本.md']
  for (const root of [a, b]) writeFiles(root, Object.fromEntries(names.map((name) => [name, root])))
  const [{ paths, clashes }] = (await scan()).findings
  expect([paths, clashes.map(({ hunks }) => hunks.length)]).toEqual([names, names.map(() => 1)])
})

test('binary files conflict without hunks, and huge ones are named instead', async () => {
  const { a, b, scan } = start()
  for (const root of [a, b]) {
    writeFiles(root, { image: `\0${root}`, huge: root })
    truncateSync(join(root, 'huge'), 40 * 2 ** 20)
  }
  const { findings, problems } = await scan()
  expect(findings).toMatchObject([{ clashes: [{ paths: ['image'], what: 'binary', hunks: [] }] }])
  expect(problems).toMatchObject([{ what: expect.stringMatching(/^huge .*larger than 32 MB/) }])
})

test('files left out of a sparse checkout are not deletions', async () => {
  const { a, b, found, scanner } = start()
  gitIn(a, 'sparse-checkout', 'set', '--sparse-index', 'lib')
  writeFiles(b, { 'docs/y.md': 'changed\n' })
  disagree(a, b)
  expect(await found()).toEqual(['conflict a+b app.js'])
  expect(await scanner.status(a)).toMatchObject([{ path: 'app.js' }])
})

test('a submodule conflicts when both sides move it apart', async () => {
  const { main, a, b, commit, found } = start()
  const local = ['-c', 'protocol.file.allow=always', 'submodule']
  gitIn(main, ...local, 'add', makeRepo(), 'sub')
  commit(main)
  for (const root of [a, b]) {
    gitIn(root, 'merge', 'main')
    gitIn(root, ...local, 'update', '--init')
    disagree(join(root, 'sub'))
  }
  expect(await found()).toEqual([])
  for (const root of [a, b]) commit(join(root, 'sub'))
  expect(await found()).toEqual(['conflict a+b sub'])
})

test('a shallow clone is compared, and named when its history is too short', async () => {
  const { main, commit, found } = start()
  const full = clone(main, 'full')
  writeFiles(main, { more: '1' })
  commit(main)
  const [one, two] = [clone(main, 'one', '--depth=1'), clone(main, 'two', '--depth=1')]
  disagree(one, two, full)
  expect(await found([one, two])).toEqual(['conflict main+main app.js'])
  expect(await found([one, full])).toEqual(['conflict main+main app.js'])
  for (const more of ['2', '3']) {
    writeFiles(main, { more })
    commit(main)
  }
  gitIn(one, 'fetch', '-q', '--depth=1')
  expect(await found([one])).toEqual([expect.stringContaining('shallow clone')])
})

test('a partial clone fetches nothing, and names the file that it lacks', async () => {
  const { main, commit, found } = start()
  gitIn(main, 'config', 'uploadpack.allowFilter', 'true')
  const partial = clone(main, 'partial', '--filter=blob:none')
  disagree(main, partial)
  commit(main)
  gitIn(partial, 'fetch', '-q')
  const packs = readdirSync(join(partial, '.git/objects/pack'))
  expect(await found([partial])).toEqual([expect.stringMatching(/^app.js .*not fetched/)])
  expect(readdirSync(join(partial, '.git/objects/pack'))).toEqual(packs)
  gitIn(partial, 'show', 'origin/main:app.js')
  expect(await found([partial])).toEqual(['conflict main+origin/main app.js'])
})

test('a SHA-256 repository is compared', async () => {
  vi.stubEnv('GIT_DEFAULT_HASH', 'sha256')
  const { a, b, found } = start()
  disagree(a, b)
  expect(await found()).toEqual(['conflict a+b app.js'])
})

test('too old a git is named, and worktrees are still read', async () => {
  const { a, scan } = start()
  const bin = scratch()
  const script = `case "$*" in *version) echo git version 2.34.1;; *) PATH=${process.env.PATH} exec git "$@";; esac`
  writeFileSync(join(bin, 'git'), `#!/bin/sh\n${script}\n`)
  chmodSync(join(bin, 'git'), 0o755)
  vi.stubEnv('PATH', bin)
  disagree(a)
  expect(await scan([a])).toMatchObject({
    worktrees: [{ dirty: [{ path: 'app.js' }] }],
    problems: [{ what: expect.stringContaining('2.34 is too old') }],
  })
})

test('a flood of untracked files is named, and the other new files are still compared', async () => {
  const { a, b, found } = start()
  for (let n = 0; n <= 5000; n++) writeFiles(a, { [`vendor/${n}`]: '' })
  for (const root of [a, b]) writeFiles(root, { 'new.js': root })
  expect(await found()).toEqual(['conflict a+b new.js', '5001 untracked files in vendor/ are too many to compare.'])
})

// macOS refuses such names.
test.runIf(process.platform === 'linux')('a name that is not UTF-8 is named, and stops nothing', async () => {
  const { a, b, commit, found } = start()
  const misnamed = (root, byte) => Buffer.concat([Buffer.from(`${root}/caf`), Buffer.from([byte])])
  writeFileSync(misnamed(a, 0xe9), 'committed')
  commit(a)
  writeFileSync(misnamed(b, 0xe8), 'untracked')
  disagree(a, b)
  expect(await found()).toEqual(['conflict a+b app.js', expect.stringContaining('not UTF-8')])
})
