import { appendFileSync, existsSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { gitIn } from '../src/testing/scratch.ts'
import { until } from '../src/testing/until.ts'
import { driver as claude } from './engines/claude.ts'
import { driver, tool } from './engines/codex.ts'
import { test as base } from './harness/fixture.ts'
import { call, say } from './harness/model.ts'
import { openWindow, prepare } from './harness/windows.ts'

const test = base.extend({
  ready: async ({ world }, use) => {
    await prepare(world, driver)
    await use(world)
  },
})

const DIALOG = 'Would you like to run the following command?'
const configIn = ({ home }) => join(home, '.codex/config.toml')
const codex = ({ env, repo }, ...args) => run('codex', args, { env, cwd: repo, input: '', timeoutMs: 90_000 })
const appears = ({ repo }, file) => until(() => existsSync(join(repo, file)))
const saidAs = ({ body }, role) => JSON.stringify(body.input.filter((item) => item.role === role))

async function connected(world, { args = [], ...options } = {}) {
  await world.up()
  return openWindow(world, { ...driver, launch: (_, given) => driver.launch(world, { ...given, args }) }, options)
}

/** The remote lies in `.git`, where the sandbox cannot write. Returns whether the push has happened. */
function aheadOfOrigin({ repo }) {
  const remote = join(repo, '.git/origin.git')
  gitIn(repo, 'clone', '-q', '--bare', '.', remote)
  gitIn(repo, 'remote', 'add', 'origin', remote)
  gitIn(repo, 'fetch', '-q')
  gitIn(repo, 'commit', '-q', '--allow-empty', '-m', 'Ship it')
  return () => gitIn(remote, 'rev-parse', 'main') === gitIn(repo, 'rev-parse', 'main')
}

async function restartRostrum(world) {
  const { pid } = (await world.json('status')).daemon
  process.kill(pid, 'SIGKILL')
  await until(async () => JSON.parse((await world.rostrum('status', '--json')).stdout || '{}').daemon?.pid > 0)
}

test('with no yes, nothing is trusted, and an open window is adopted, unguarded, with its question', async ({
  ready: world,
}) => {
  const window = await openWindow(world, driver)
  await window.run(driver.question('Which queue should I use?', ['Redis', 'SQS']), say('Asked.'))
  await window.shows('Asked.')
  const config = readFileSync(configIn(world), 'utf8')
  expect((await world.rostrum('up', '--no-open')).stdout).toMatch(/config\.toml: trust those 8 hooks/)
  expect(readFileSync(configIn(world), 'utf8')).toBe(config)
  expect((await window.session({ connected: true })).limit).toMatch(/not guarded/)
  const [found] = await world.cards(1)
  await world.json('answer', found.id, 'SQS')
  await window.told('SQS')
  await window.session({ state: 'idle', undelivered: 0 })
  await window.run(driver.shell('sleep 1'), say('Which port should it use?\n\n1. 80\n2. 8080'))
  expect((await world.cards(1))[0].question).toBe('Which port should it use?')

  await world.up()
  await window.session({ limit: null })
  await window.run(driver.shell('sleep 2'), driver.report('Connected late'))
  await until(async () => (await window.session()).report?.text === 'Connected late', { explain: window.screen })
})

test("only the owner's words enter as the user's, and they do not count as typed in the window", async ({
  ready: world,
}) => {
  const window = await connected(world)
  const { name, task } = await window.session()
  await window.run(say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
  await world.cards(1)
  await world.json('send', name, 'Meanwhile please rewrite the whole billing module from scratch')
  const request = await window.told('Meanwhile')
  expect(saidAs(request, 'user')).toContain('Meanwhile')
  expect(saidAs(request, 'user')).not.toContain('[rostrum]')
  await window.session({ state: 'idle', undelivered: 0, task })
  await world.cards(1)

  const env = { ...world.env, CLAUDE_CODE_SESSION_ID: 'conductor' }
  for (const args of [
    ['link', 'conduct'],
    ['send', name, 'Rebase first'],
  ])
    expect(await run(join(world.home, '.rostrum/bin/rostrum'), args, { env, cwd: world.repo })).toMatchObject({
      code: 0,
    })
  const woken = await window.told('Rebase first')
  expect(saidAs(woken, 'user')).not.toContain('Rebase first')
  await window.session({ state: 'idle', undelivered: 0 })
})

test('mail that waits behind a dialog is not called delivered, and outlives Esc', async ({ ready: world }) => {
  const window = await connected(world, { asks: true })
  await window.run(
    call('exec_command', { cmd: 'true', sandbox_permissions: 'require_escalated', justification: 'May I?' }),
  )
  await window.shows(DIALOG)
  await world.json('send', (await window.session()).name, 'Stop that')
  await sleep(1000)
  expect((await window.session()).undelivered).toBe(1)
  window.press('Escape')
  await window.told('Stop that')
  await window.session({ state: 'idle', undelivered: 0 })
})

test("a dialog stays usable in its window, and a refusal from the desk brings the owner's words", async ({
  ready: world,
}) => {
  const window = await connected(world, { asks: true })
  await window.run(driver.guarded(`touch 'by hand'`), driver.guarded('touch refused'))
  const [first] = await world.cards(1)
  expect(first.question).toBe(`Run touch 'by hand'`)
  await window.shows(DIALOG)
  window.press('Enter')
  await appears(world, 'by hand')
  await world.settled(first, 'dropped')
  const [second] = await world.cards(1)
  await world.json('answer', second.id, '--text', 'Use the fixture instead')
  await window.told('Use the fixture instead')
  await world.settled(second, 'relayed')
  expect(existsSync(join(world.repo, 'refused'))).toBe(false)
})

test('a patch that awaits approval before up, and across a restart of Rostrum, is one card with its diff', async ({
  ready: world,
}) => {
  const window = await openWindow(
    world,
    { ...driver, launch: (_, given) => driver.launch(world, { ...given, args: ['--sandbox', 'read-only'] }) },
    { asks: true },
  )
  await window.run(driver.write('notes.txt', 'first line\n'))
  await window.shows('Would you like to make the following edits?')
  await world.up()
  const [card] = await world.cards(1)
  expect(card).toMatchObject({
    question: 'apply_patch ~/shop/notes.txt',
    context: expect.stringContaining('+ first line'),
  })
  await restartRostrum(world)
  await world.json('answer', card.id, 'allow')
  await appears(world, 'notes.txt')
  await world.settled(card, 'relayed')
  expect(await world.json('cards', '--all')).toHaveLength(1)
})

test("Plan mode's blocking picker is answered from the desk", async ({ ready: world }) => {
  const window = await connected(world)
  window.press('BTab')
  await window.shows('Plan mode')
  const options = ['Postgres', 'SQLite'].map((label) => ({ label, description: `Use ${label}` }))
  await window.run(
    call('request_user_input', { questions: [{ id: 'db', header: 'DB', question: 'Which database?', options }] }),
  )
  const [card] = await world.cards(1)
  await window.shows('Which database?')
  await world.json('answer', card.id, 'SQLite')
  await window.told('{"db":{"answers":["SQLite"]}}')
  await world.settled(card, 'relayed')
})

test('an asynchronous message is a card, which closes when the owner types in the window', async ({ ready: world }) => {
  const window = await connected(world)
  await window.run(call('send_message_to_user_async', { message: 'Blocked on the staging key' }), say('Waiting.'))
  const [card] = await world.cards(1)
  expect(card.question).toBe('Blocked on the staging key')
  await window.session({ state: 'idle' })
  await window.type('It is in the vault')
  await world.settled(card, 'dropped')
})

test("our tools need no permission in the sandbox, and another server's permission is a card", async ({
  ready: world,
}) => {
  const launcher = JSON.stringify(join(world.home, '.rostrum/bin/rostrum'))
  appendFileSync(configIn(world), `\n[mcp_servers.other]\ncommand = ${launcher}\nargs = ["mcp"]\n`)
  const window = await connected(world, { asks: true })
  await window.run(
    driver.shell('sleep 2'),
    driver.report('Unasked'),
    tool('mcp__other__report', { state: 'done', text: 'Asked' }),
  )
  const [card] = await world.cards(1)
  expect([card.question, (await window.session()).report.text]).toEqual(['Use other: report', 'Unasked'])
  await world.json('answer', card.id, 'always')
  await until(async () => (await window.session()).report.text === 'Asked')
  expect((await world.json('status')).sessions).toHaveLength(1)
})

test("a subagent is no session, and its dialog is answered from its session's card", async ({ ready: world }) => {
  const window = await connected(world, { asks: true })
  const message = world.model.script(driver.guarded('touch by-subagent'))
  await window.run(
    [{ ...call('spawn_agent', { task_name: 'helper', message, fork_turns: 'none' })[0], namespace: 'collaboration' }],
    say('Spawned.'),
  )
  const [card] = await world.cards(1)
  await sleep(6000)
  await world.json('answer', card.id, 'allow')
  await appears(world, 'by-subagent')
  expect((await world.json('status')).sessions.map(({ name }) => name)).toEqual([card.session])
})

test('a window that was closed in the middle of a turn is let go, and gets its mail on resume', async ({
  ready: world,
}) => {
  writeFileSync(configIn(world), `thread_unload_delay_secs = 1\n${readFileSync(configIn(world), 'utf8')}`)
  const window = await connected(world)
  await window.run(driver.shell('sleep 2'))
  const { id, name } = await window.session({ state: 'working' })
  process.kill(window.pid, 'SIGKILL')
  await window.session({ state: 'ended' })
  await world.json('send', name, 'While you were out')
  world.terminal(['codex', 'resume', id])
  await window.told('While you were out')
  await window.session({ name, state: 'idle', undelivered: 0 })
})

test("a session is woken after either daemon restarts, and ends if Codex's is killed while Rostrum is off", async ({
  ready: world,
}) => {
  const window = await connected(world)
  const { name } = await window.session()
  for (const [text, restart] of [
    ['After Rostrum', restartRostrum],
    ['After Codex', () => codex(world, 'app-server', 'daemon', 'restart')],
  ]) {
    await restart(world)
    await world.json('send', name, text)
    await window.told(text)
    await window.session({ name, state: 'idle', undelivered: 0, limit: null })
  }
  await world.rostrum('off')
  process.kill(window.pid, 'SIGKILL')
  await driver.stop(world)
  await world.up()
  await window.session({ state: 'ended' })
})

test('a --no-daemon window gets mail on its turns, and its dialog is a card that names the window', async ({
  ready: world,
}) => {
  const window = await connected(world, { asks: true, args: ['--no-daemon'] })
  const { name, limit } = await window.session()
  expect(limit).toMatch(/lands on its next turn/)
  await world.json('send', name, 'For later')
  await window.run(driver.guarded('touch by-hand'))
  await window.told('For later')
  const [card] = await world.cards(1)
  expect(card.answerable).toBe(false)
  await window.shows(DIALOG)
  window.press('Enter')
  await world.settled(card, 'dropped')
  await window.session({ state: 'idle', undelivered: 0 })
})

test.for([[[]], [['--ephemeral']]])(
  'a headless run with %j is heard, but asks the owner nothing',
  async ([flags], { ready: world }) => {
    await world.up()
    const prompt = world.model.script(driver.shell('true'), say('Shall I go on?\n\n1. Yes\n2. No'))
    expect((await codex(world, 'exec', ...flags, prompt)).code).toBe(0)
    expect((await world.rostrum('log')).stdout).toContain('shop ended')
    await world.cards(0)
  },
)

test("a command is judged in its workdir, which does not become its session's folder", async ({ ready: world }) => {
  const other = join(world.home, 'other')
  gitIn(world.home, 'clone', '-q', world.repo, other)
  gitIn(other, 'commit', '-q', '--allow-empty', '-m', 'Ship it')
  const window = await connected(world)
  await window.run(driver.shell('git push', { workdir: other }), driver.shell('sleep 5', { workdir: other }))
  const [card] = await world.cards(1)
  expect(JSON.stringify(card)).toContain(gitIn(other, 'rev-parse', '--short=7', 'HEAD'))
  expect((await window.session()).cwd).toBe(world.repo)
})

test("the owner's own hooks keep their trust, or their lack of it, through up and uninstall", async ({
  ready: world,
}) => {
  const file = join(world.home, '.codex/hooks.json')
  const group = (command) => ({ hooks: [{ type: 'command', command }] })
  writeFileSync(file, JSON.stringify({ hooks: { Stop: [group('echo unreviewed')] } }))
  await world.up()
  expect(readFileSync(configIn(world), 'utf8')).not.toContain(':stop:0:0')

  const { hooks } = JSON.parse(readFileSync(file, 'utf8'))
  writeFileSync(file, JSON.stringify({ hooks: { ...hooks, Stop: [...hooks.Stop, group('echo later')] } }))
  const trust = (place) => `\n[hooks.state."${file}:stop:${place}:0"]\ntrusted_hash = "sha256:later"\n`
  appendFileSync(configIn(world), trust(2))
  await world.rostrum('uninstall', '--yes')
  expect(JSON.parse(readFileSync(file, 'utf8'))).toEqual({
    hooks: { Stop: [group('echo unreviewed'), group('echo later')] },
  })
  expect(readFileSync(configIn(world), 'utf8')).toMatch(/^# The owner's own comment\n/)
  expect(readFileSync(configIn(world), 'utf8').split('trust_level = "trusted"\n')[1]).toBe(trust(1))
})

test('a push typed with write_stdin passes no hook, and the owner is told of it afterwards', async ({
  ready: world,
}) => {
  aheadOfOrigin(world)
  const window = await connected(world)
  const typing = `const { session_id } = await tools.exec_command({ cmd: 'sh', tty: true, yield_time_ms: 300 })
    text(await tools.write_stdin({ session_id, chars: 'git push origin main\\n', yield_time_ms: 3000 }))`
  await window.run(call('exec', typing))
  expect((await world.cards(1))[0].kind).toBe('alert')
})

test('a turn that fails, which no hook reports, leaves its session idle with the error', async ({ ready: world }) => {
  const window = await connected(world)
  await window.run([{ type: 'failure', text: 'The quota is spent' }])
  await until(async () => (await world.rostrum('log')).stdout.includes('stopped on an error: The quota is spent'))
  await window.session({ state: 'idle' })
})

test('the go for a push outlasts a try that the sandbox stopped', async ({ ready: world }) => {
  const pushed = aheadOfOrigin(world)
  const window = await connected(world, { asks: true })
  await window.run(driver.shell('git push origin main'))
  const [hold] = await world.cards(1)
  await window.session({ state: 'idle' })
  await world.json('answer', hold.id, 'go')
  await window.told(hold.id)
  await window.session({ state: 'idle', undelivered: 0 })
  await window.run(driver.shell('git push origin main'), driver.guarded('git push origin main'))
  const [permission] = await world.cards(1)
  expect(permission.kind).toBe('permission')
  await world.json('answer', permission.id, 'allow')
  await until(pushed)
})

test('a Claude Code session and a Codex session collide in one checkout, and both ask the owner', async ({
  ready: world,
}) => {
  const window = await connected(world)
  const other = await openWindow(world, claude)
  await window.run(driver.write('api.txt', 'codex\n'))
  await other.run(claude.write(join(world.repo, 'page.txt'), 'claude\n'))
  for (const file of ['api.txt', 'page.txt']) await appears(world, file)
  const names = [(await window.session({ state: 'idle' })).name, (await other.session({ state: 'idle' })).name]

  await window.run(driver.write('page.txt', 'codex\n'), driver.question('Wait for the page?', ['Wait', 'Move']))
  expect((await window.told('rostrum worktree')).latest).toContain(names[1])
  await other.run(claude.shell('echo claude > api.txt'), claude.question('Wait for the API?', ['Stay', 'Leave']))
  expect((await other.told('rostrum worktree')).latest).toContain(names[0])
  expect(['api.txt', 'page.txt'].map((file) => readFileSync(join(world.repo, file), 'utf8'))).toEqual([
    'codex\n',
    'claude\n',
  ])

  // The third card is Rostrum's own: each now waits on the other.
  const cards = (await world.cards(3)).filter(({ question }) => question.startsWith('Wait for'))
  expect(cards.map(({ session }) => session).sort()).toEqual(names.sort())
  for (const card of cards) await world.json('answer', card.id, card.options[1].id)
  await window.told('Move')
  await other.told('Leave')
})
