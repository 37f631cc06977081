import { execFileSync, spawn } from 'node:child_process'
import { once } from 'node:events'
import { existsSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect, onTestFinished, test } from 'vitest'
import { MINUTE } from '../base/clock.ts'
import { run } from '../base/run.ts'
import { openDesk } from '../testing/desk.ts'
import { gitIn, makeRepo, scratch, writeFiles } from '../testing/scratch.ts'
import { until } from '../testing/until.ts'

const FILES = {
  'src/cart.js': 'one\ntwo\nthree\nfour\nfive\nsix\nseven\n',
  'src/tax.js': 'tax\n',
  'README.md': 'hello\n',
  '.gitignore': 'dist\n',
}

/** Sessions `a` and `b`, in one checkout or each in a worktree. `sh` and `write` really do what they are let do. */
async function pair({ apart = false, settings = undefined } = {}) {
  const repo = makeRepo(FILES)
  const folders = ['a', 'b'].map((name) => (apart ? join(scratch(), name) : repo))
  for (const cwd of apart ? folders : []) gitIn(repo, 'worktree', 'add', '-q', cwd)
  const desk = await openDesk({ repo, settings: settings?.(folders) })
  const [a, b] = await Promise.all(
    ['a', 'b'].map(async (name, place) => {
      const cwd = folders[place]
      const session = await desk.session({ name, cwd })
      return Object.assign(session, {
        write: (path, content) =>
          session.uses('Write', { file_path: resolve(cwd, path), content }, () =>
            writeFiles('/', { [resolve(cwd, path)]: content }),
          ),
        async sh(command) {
          await sleep(15)
          return session.uses('Bash', { command }, () => execFileSync('sh', ['-c', command], { cwd, stdio: 'pipe' }))
        },
      })
    }),
  )
  const collisions = async () =>
    (await desk.owner('collisions', {})).collisions.map(({ kind, sessions, paths }) => ({
      kind,
      sessions: sessions.toSorted(),
      paths,
    }))
  const cli = (session, ...args) =>
    run(process.execPath, [resolve('dist/cli.cjs'), ...args], {
      cwd: session.cwd,
      env: { ...process.env, ROSTRUM_HOME: desk.paths.home, CLAUDE_CODE_SESSION_ID: session.id },
    })
  return { ...desk, a, b, collisions, cli, read: (path) => readFileSync(join(repo, path), 'utf8') }
}

describe('in one checkout', () => {
  test("whatever would overwrite, discard, stash or commit another's files is refused, with its name and the way out", async () => {
    const { a, b, repo } = await pair()
    await a.write('src/cart.js', 'mine\n')
    await a.write('src/new.js', 'new\n')
    symlinkSync('src', join(repo, 'link'))
    expect(await b.write('link/cart.js', 'x')).toMatch(
      /would overwrite a's uncommitted work in src\/cart.js.*rostrum worktree/,
    )
    for (const command of [
      'git reset --hard',
      'git restore .',
      'git checkout -- src',
      'git checkout src/cart.js',
      'git checkout HEAD src/cart.js',
      'git clean -fd',
      'git stash',
      'git stash push -u -- src/new.js',
      'git pull --rebase --autostash',
      'git add -A',
      'git add src',
      'cd src && git add .',
      'git commit -am mine',
      'git commit -m mine -- src/cart.js',
      'git rm -f src/cart.js',
      'git switch -c other',
      'git diff | git apply -R',
      'git checkout -b other',
      "sed -i 's/a/b/' src/cart.js",
      "sed -i 's/a/b/' src/*.js",
      'echo x >> src/cart.js',
      'echo x | tee src/cart.js',
      'cp README.md src/cart.js',
      'mv src/cart.js cart.js',
      'mv src lib',
      'rm src/new.js',
      'rm -rf src',
    ])
      expect((await b.tries(command)).denied, command).toMatch(/^Refused.* a[', ]/)
  })

  test('what leaves its work alone is free', async () => {
    const { a, b } = await pair()
    await a.write('src/cart.js', 'mine\n')
    await b.write('src/tax.js', 'theirs\n')
    for (const command of [
      'cat src/cart.js',
      'cp src/cart.js copy.js',
      'git clean -n',
      'git stash list',
      'git stash push -q -- src/tax.js',
      'git stash pop -q',
      'git add src/tax.js',
      'git commit -qm tax',
      'rm -rf dist',
      'git branch later',
      'git switch -q main',
      'git mv README.md src/',
      'find src -type d -empty -delete',
    ])
      expect(await b.sh(command), command).toBeUndefined()
    expect(await a.sh('git restore src/cart.js')).toBeUndefined()
  })

  test('the index is checked at commit time', async () => {
    const { a, b } = await pair()
    await a.write('src/cart.js', 'mine\n')
    await a.sh('git add src/cart.js')
    await b.write('src/tax.js', 'theirs\n')
    expect(await b.sh('git add src/tax.js && git commit -qm tax')).toContain(
      "commit a's uncommitted work in src/cart.js",
    )
    expect(await b.sh('git restore --staged src/cart.js && git add src/tax.js && git commit -qm tax')).toBeUndefined()
  })

  test('two simultaneous first edits have one winner, and a claim that changed nothing is dropped', async () => {
    const { a, b, repo } = await pair()
    const edit = { tool_name: 'Edit', tool_input: { file_path: join(repo, 'README.md') } }
    const replies = await Promise.all([a, b].map((session) => session.hook('PreToolUse', edit)))
    expect(replies.filter(({ denied }) => denied)).toHaveLength(1)
    const [winner, loser] = replies[0].denied ? [b, a] : [a, b]
    await winner.hook('PostToolUseFailure', edit)
    expect(await loser.mail()).toContain('Free now: README.md')
    expect(await loser.write('README.md', 'x')).toBeUndefined()
  })

  test.for([
    ['its commit', ({ a }) => a.sh('git commit -qam mine')],
    ['a commit by hand', ({ repo }) => gitIn(repo, 'commit', '-qam', 'mine')],
    ['a revert', ({ a }) => a.write('src/cart.js', FILES['src/cart.js'])],
    ['its release', ({ a }) => a.call('release')],
    ["the owner's release", ({ owner, repo }) => owner('release', { paths: [join(repo, 'src')] })],
    ['its end', ({ a }) => a.hook('SessionEnd', { reason: 'other' })],
    ['its death', ({ a }) => a.process.kill()],
  ])('a claim ends with %s, and the blocked session is woken', async ([, ending]) => {
    const desk = await pair()
    const { a, b, collisions } = desk
    await a.write('src/cart.js', 'mine\n')
    await b.write('src/cart.js', 'theirs\n')
    expect(await collisions()).toEqual([{ kind: 'claim', sessions: ['a', 'b'], paths: ['src/cart.js'] }])
    await expect(b.call('release', { session: 'a' })).rejects.toMatchObject({ kind: 'refused' })
    await ending(desk)
    expect(await collisions()).toEqual([])
    expect((await b.ends('Waiting.')).told).toContain('Free now: src/cart.js')
    expect(await b.write('src/cart.js', 'theirs\n')).toBeUndefined()
  })

  test('a claim that has ended unseen refuses nobody', async () => {
    const { a, b, repo } = await pair()
    await a.write('src/cart.js', 'mine\n')
    gitIn(repo, 'commit', '-qam', 'by hand')
    expect(await b.write('src/cart.js', 'theirs\n')).toBeUndefined()
    await b.process.kill()
    expect(await a.write('src/cart.js', 'again\n')).toBeUndefined()
  })

  test("a formatter's change is protected from discards and commits, but refuses no edit", async () => {
    const { a, b, owner } = await pair()
    await a.sh(`node -e "require('fs').writeFileSync('src/' + 'tax.js', 'formatted')"`)
    for (const command of ['git reset --hard', 'git stash', 'git commit -am x'])
      expect((await b.tries(command)).denied).toContain("a's uncommitted work in src/tax.js")
    expect((await owner('collisions', {})).workingSets.find(({ session }) => session === 'a').worktrees).toMatchObject([
      { claimed: [], probable: ['src/tax.js'] },
    ])
    expect(await b.write('src/tax.js', 'edited')).toBeUndefined()
  })

  test("nobody's changes block nobody, and are saved before they are discarded", async () => {
    const { a, b, repo, read, cli } = await pair()
    writeFiles(repo, { 'README.md': "the owner's\n", 'notes.txt': 'untracked\n' })
    await a.sh('node -e 0')
    await b.write('src/tax.js', 'own\n')
    expect(await b.sh('git reset -q --hard && git clean -qfd')).toBeUndefined()
    expect([read('README.md'), existsSync(join(repo, 'notes.txt'))]).toEqual(['hello\n', false])
    expect((await cli(b, 'restore')).stdout).toContain('Restored 2 files')
    expect(['README.md', 'notes.txt', 'src/tax.js'].map(read)).toEqual(["the owner's\n", 'untracked\n', 'tax\n'])
  })

  test("the owner's edit of a file is saved even when a session has edited or overwrites it too", async () => {
    const { a, repo, read, cli } = await pair()
    writeFiles(repo, { 'README.md': 'owner\n' })
    await a.uses('Edit', { file_path: join(repo, 'README.md'), old_string: 'owner' }, () =>
      writeFiles(repo, { 'README.md': 'owner and a\n' }),
    )
    await a.sh('git checkout -- README.md')
    await cli(a, 'restore')
    await sleep(15)
    writeFiles(repo, { 'src/tax.js': 'owner\n' })
    await a.sh('git show HEAD:src/tax.js > src/tax.js')
    await cli(a, 'restore')
    expect(['README.md', 'src/tax.js'].map(read)).toEqual(['owner and a\n', 'owner\n'])
  })

  test('a file that git ignores has one holder too', async () => {
    const { a, b } = await pair()
    await a.write('dist/.env', 'KEY=1')
    expect(await b.write('dist/.env', 'KEY=2')).toContain("a's")
    expect((await b.tries('git clean -fdx')).denied).toContain("a's")
  })

  test('a yes to a dialog that has waited does not let through what has since become harmful', async () => {
    const { a, b, cards, answer } = await pair()
    await b.tries('git reset --hard')
    const reply = b.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: 'git reset --hard' } })
    await a.write('src/cart.js', 'mine\n')
    await answer((await cards(1))[0], 'allow')
    expect((await reply).decision).toMatchObject({
      behavior: 'deny',
      message: expect.stringContaining("a's uncommitted work"),
    })
  })

  test('after ten idle minutes others may edit, with a notice to both, but not discard', async () => {
    const { a, b, passTime } = await pair()
    await a.write('src/cart.js', 'mine\n')
    await a.ends('Done for now.')
    passTime(10 * MINUTE)
    expect((await b.tries('git restore src/cart.js')).denied).toContain("a's")
    expect(await b.write('src/cart.js', 'mine\ntheirs\n')).toBeUndefined()
    expect(b.heard.join()).toContain('holds uncommitted work of a, which is idle')
    expect((await b.tries('git reset --hard')).denied).toContain("a's")
    expect(await a.mail()).toContain('b edited src/cart.js')
  })

  test('two that wait on each other go to the owner, whose choice frees one', async () => {
    const { a, b, cards, answer } = await pair()
    await a.write('src/cart.js', 'a')
    await b.write('src/tax.js', 'b')
    await b.write('src/cart.js', 'b')
    await cards(0)
    await a.write('src/tax.js', 'a')
    await answer((await cards(1))[0], 'b')
    expect(await b.mail()).toContain('Free now: src/cart.js')
    expect(await a.write('src/tax.js', 'a')).toContain('Refused')
    await cards(0)
  })

  test('a session is told when HEAD moved without it, and its next commit is stopped once', async () => {
    const { a, repo, collisions } = await pair()
    await a.write('src/cart.js', 'mine\n')
    await collisions()
    gitIn(repo, 'switch', '-qc', 'elsewhere')
    await collisions()
    expect(await a.mail()).toMatch(/moved without you, from main \(\w+\) to elsewhere/)
    expect(await a.sh('git commit -qam mine')).toContain('you were on main')
    expect(await a.sh('git commit -qam mine && git switch -q main')).toBeUndefined()
    await collisions()
    expect(await a.mail()).toBe('')
  })

  test('rostrum worktree moves its changes, and only its own', async () => {
    const { a, b, repo, read, cli } = await pair()
    await a.write('src/cart.js', 'of a\n')
    await b.write('src/tax.js', 'of b\n')
    await b.write('src/odd *name.js', 'new\n')
    await b.sh('git add src/odd* && rm README.md')
    const { stdout, stderr } = await cli(b, 'worktree', '--json')
    expect(stderr).toBe('')
    const { path, branch } = JSON.parse(stdout)
    expect(gitIn(repo, 'status', '--short')).toBe('M src/cart.js')
    expect([branch, read('src/cart.js'), gitIn(path, 'status', '--short')]).toEqual([
      'b',
      'of a\n',
      'D README.md\n M src/tax.js\n?? "src/odd *name.js"',
    ])
    expect(await a.write('src/tax.js', 'x')).toBeUndefined()
    expect(await a.write(join(path, 'src/tax.js'), 'x')).toContain("b's")
  })

  test('a shared file outside any repository has one holder, for ten minutes', async () => {
    const { a, b, passTime } = await pair()
    const notes = join(homedir(), 'notes.md')
    await a.write(notes, 'a')
    expect((await b.tries(`echo b > ${notes}`)).denied).toContain("a's uncommitted work in ~/notes.md")
    passTime(11 * MINUTE)
    await until(async () => (await b.write(notes, 'b')) === undefined)
  })

  test('a hand-over pauses the runner, and moves the claims only when the head is on the remote', async () => {
    const { a, b, repo, owner, logged } = await pair()
    const remote = join(scratch(), 'origin.git')
    gitIn(repo, 'clone', '-q', '--bare', '.', remote)
    gitIn(repo, 'remote', 'add', 'origin', remote)
    gitIn(repo, 'switch', '-qc', 'work')
    await a.write('src/cart.js', 'half\n')
    await owner('handover', { from: 'a', to: 'b' })
    expect(await a.write('src/cart.js', 'more\n')).toContain('handing your work over to b')
    await a.sh('git commit -qam half')
    await a.ends('Committed.')
    await until(async () => (await a.mail()).includes('is not the head of its branch on origin'))
    expect(await b.write('src/cart.js', 'early\n')).toContain('Refused')
    await a.sh('git push -q origin work')
    await a.ends('Pushed.')
    await until(async () => (await logged()).includes('is verified'))
    expect(await b.mail()).toMatch(/a has handed its work over to you.*work at \w{7}.*src\/cart.js/)
    expect(await a.write('src/cart.js', 'late\n')).toContain("b's")
    expect(await b.write('src/cart.js', 'whole\n')).toBeUndefined()
  })
})

describe('in separate worktrees', () => {
  const cart = (from, to) => FILES['src/cart.js'].replace(from, to)

  test('a real conflict is told once to both and wakes nobody, its clearing too; mere overlap is not', async () => {
    const { a, b, collisions, cards, logged } = await pair({ apart: true })
    await a.write('src/cart.js', cart('two', 'A'))
    await b.write('src/cart.js', cart('seven', 'B'))
    expect(await collisions()).toEqual([])
    await b.write('src/cart.js', cart('two', 'B'))
    await until(async () => (await logged()).includes('b is told'))
    expect((await a.ends('Done.')).told).toBe('')
    expect(await a.mail()).toMatch(
      /will not merge with that of b on "b":\n- src\/cart.js, line 2\n(You|It) should land first/,
    )
    await b.write('src/cart.js', cart('two', 'BB'))
    expect(await collisions()).toEqual([{ kind: 'conflict', sessions: ['a', 'b'], paths: ['src/cart.js'] }])
    expect(await a.mail()).toBe('')
    await cards(0)
    await b.sh('git restore .')
    expect(await collisions()).toEqual([])
    expect(await a.mail()).toContain('The collision in src/cart.js has cleared')
  })

  test('one sequence number on both sides is on the card of the merge, which no rule then answers', async () => {
    const { a, b, collisions, cards, owner } = await pair({ apart: true })
    const push = 'git push origin HEAD:main'
    await a.tries(push)
    await owner('answer', { id: (await cards(1))[0].id, choices: ['go'], rule: {} })
    await a.write('migrations/0020_tags.sql', 'tags')
    await a.sh('git add -A && git commit -qm tags')
    await b.write('migrations/0020_notes.sql', 'notes')
    expect((await a.tries(push)).denied).toContain('Held')
    expect((await cards(1))[0].context).toContain('takes the same sequence number as the work of b')
    expect(await collisions()).toMatchObject([{ kind: 'sequence', sessions: ['a', 'b'] }])
  })

  test("another's stash entry cannot be popped, dropped or cleared, even by a stash of nothing", async () => {
    const { a, b } = await pair({ apart: true })
    await a.write('src/cart.js', 'a')
    await a.sh('git stash -q')
    for (const command of [
      'git stash pop',
      'git stash drop stash@{0}',
      'git stash clear',
      'git stash && git stash pop',
    ])
      expect((await b.tries(command)).denied, command).toContain('which a made')
    await b.write('src/tax.js', 'b')
    expect(await b.sh('git stash -q && git stash pop -q && git stash -q')).toBeUndefined()
    expect(await a.sh('git stash pop -q')).toContain('Yours: stash@{1}')
    expect(await a.sh('git stash pop -q stash@{1}')).toBeUndefined()
  })

  test("a worktree with another's uncommitted work cannot be removed or edited from outside", async () => {
    const { a, b } = await pair({ apart: true })
    writeFileSync(join(a.cwd, 'before-adoption.txt'), 'x')
    expect((await b.tries('git worktree remove --force a')).denied).toContain(
      "a's uncommitted work in before-adoption.txt",
    )
    await a.write('src/cart.js', 'a')
    expect((await b.tries(`rm -rf ${a.cwd}`)).denied).toContain("a's")
    expect(await b.write(join(a.cwd, 'src/cart.js'), 'b')).toContain("a's")
    expect(await b.sh('git reset -q --hard')).toBeUndefined()
  })

  test("a command that names another's port is told whose it is", async () => {
    const { a, b, owner } = await pair({ apart: true })
    const script =
      "const server = require('net').createServer().listen(0, '127.0.0.1', () => console.log(server.address().port))"
    const server = spawn(process.execPath, ['-e', script], { env: { CLAUDE_CODE_SESSION_ID: a.id } })
    onTestFinished(() => void server.kill())
    const port = Number(String(await once(server.stdout, 'data')))
    const command = `npx playwright test --base-url http://localhost:${port}`
    expect(await b.tries(command)).toMatchObject({
      denied: undefined,
      told: expect.stringContaining(`Port ${port} belongs to a server of a`),
    })
    expect((await a.tries(command)).told).toBe('')
    expect((await owner('collisions', {})).workingSets.find(({ session }) => session === 'a').ports).toEqual([port])
  })

  test('across companies a session learns only that a path is taken', async () => {
    const { a, b, collisions } = await pair({ apart: true, settings: ([a, b]) => `companies: {one: ${a}, two: ${b}}` })
    await a.write('src/cart.js', cart('two', 'secret plan'))
    await b.write('src/cart.js', cart('two', 'B'))
    expect(await collisions()).toHaveLength(1)
    const told = [
      await b.write(join(a.cwd, 'src/cart.js'), 'x'),
      await b.mail(),
      ...['collisions', 'log'].map((name) => b.call(name)),
    ]
    const all = JSON.stringify(await Promise.all(told))
    expect(all).toContain('src/cart.js')
    expect(all).not.toMatch(/secret plan|"a"|a's|that of a\b|with a in/)
  })
})
