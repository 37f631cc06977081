import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { describe, expect, onTestFinished, test } from 'vitest'
import { isRunning } from '../base/processes.ts'
import { run } from '../base/run.ts'
import { makeRepo, scratch, writeFiles } from '../testing/scratch.ts'
import { until } from '../testing/until.ts'

const CLI = resolve('dist/cli.cjs')

/** The built command, in a home of its own. */
function machine(home = scratch()) {
  const repo = makeRepo()
  const env = { ...process.env, HOME: home }
  const as =
    (more, cli = CLI) =>
    (...args) =>
      run(process.execPath, [cli, ...args], { env: { ...env, ...more }, cwd: repo })
  const rostrum = as({})
  const payload = (hook_event_name, fields = {}) =>
    JSON.stringify({ session_id: 'one', cwd: repo, hook_event_name, ...fields })
  const hook = (input) => run(process.execPath, [CLI, 'hook', 'claude'], { env, input, timeoutMs: 50_000 })
  const json = async (...args) => JSON.parse((await rostrum(...args, '--json')).stdout)
  onTestFinished(() => rostrum('off'))
  return {
    ...{ home, repo, env, as, rostrum, hook, payload, json },
    state: join(home, '.rostrum'),
    agent: as({ CLAUDE_CODE_SESSION_ID: 'one' }),
    shell: (command) => payload('PreToolUse', { tool_name: 'Bash', tool_input: { command } }),
    async killDaemon() {
      const { pid } = (await json('status')).daemon
      process.kill(pid, 'SIGKILL')
      await until(() => !isRunning(pid, null))
    },
  }
}

const decisionIn = ({ stdout }) => JSON.parse(stdout || '{}').hookSpecificOutput?.permissionDecision

describe('up', () => {
  test('with no terminal starts the desk, changes nothing and says how to connect; again, it is harmless', async () => {
    const { home, rostrum, json } = machine()
    expect((await rostrum('status')).code).toBe(3)
    expect((await rostrum('up')).stdout).toMatch(/rostrum demo[\s\S]*http:\/\/127.0.0.1:\d+[\s\S]*export PATH=/)
    const before = await json('status')
    writeFiles(home, { '.claude/settings.json': '{"model": "opus"}' })
    const { code, stdout } = await rostrum('up')
    expect([code, stdout]).toEqual([0, expect.stringMatching(/will change:\n.*settings.json[\s\S]*rostrum up --yes/)])
    expect(readdirSync(join(home, '.claude')).map((name) => readFileSync(join(home, '.claude', name), 'utf8'))).toEqual(
      ['{"model": "opus"}'],
    )
    expect(await json('status')).toEqual(before)
    expect(await json('doctor')).toContainEqual(
      expect.objectContaining({ name: 'claude settings', ok: false, mend: 'Run: rostrum up' }),
    )
  })

  test('refuses a config that does not parse, and names a comment that the engine will choke on', async () => {
    const { home, rostrum } = machine()
    const settings = join(home, '.claude/settings.json')
    writeFiles(home, { '.claude/settings.json': '{\n"model" "opus"}' })
    expect(await rostrum('up', '--yes')).toMatchObject({ code: 1, stdout: expect.stringContaining('line 2') })
    expect(readFileSync(settings, 'utf8')).toBe('{\n"model" "opus"}')
    writeFileSync(settings, '// mine\n{}')
    expect((await rostrum('up', '--yes')).stdout).toContain('while it has a comment')
    expect(readFileSync(settings, 'utf8')).toMatch(/\/\/ mine[\s\S]*rostrum@rostrum/)
    expect((await rostrum('uninstall')).code).toBe(3)
    await rostrum('uninstall', '--yes')
    expect(readFileSync(settings, 'utf8')).toBe('// mine\n{}')
  })

  test('several at once make one daemon, even where the socket would not fit in its folder', async () => {
    const home = join(scratch(), 'a very long home with spaces'.repeat(4))
    mkdirSync(home)
    const { rostrum, json } = machine(home)
    const results = await Promise.all(Array.from({ length: 4 }, () => rostrum('up')))
    expect(results.map(({ code }) => code)).toEqual([0, 0, 0, 0])
    expect((await json('log')).filter(({ type }) => type === 'daemon.started')).toHaveLength(1)
  })
})

test('the exit codes are those of the contract', async () => {
  const { rostrum, agent, json, repo } = machine()
  await rostrum('up')
  writeFiles(repo, { 'report.txt': '\ufeffLine one\r\nLine two\r\n' })
  const steps = [
    [0, agent, 'ask', 'Which \x1b[2Jone?', '--option', '--as', '--option', 'B'],
    [3, agent, 'answer', '1', 'B'],
    [2, rostrum, 'answer', '1', 'C'],
    [2, rostrum, 'answer'],
    [3, rostrum, 'answer', 'D-9', 'B'],
    [3, rostrum, 'answer', '1', 'B', '--always'],
    [0, rostrum, 'answer', '1', 'B'],
    [3, rostrum, 'drop', '1', '--note', 'late'],
    [3, rostrum, 'send', 'nobody', 'hi'],
    [3, rostrum, 'send', 'shop', 'x'.repeat(9000)],
    [2, rostrum, 'ask', 'From no session?'],
    [2, agent, 'link', 'report', '--state', 'sleepy', '--text', 'x'],
    [0, agent, 'link', 'report', '--state', 'done', '--text-file', 'report.txt'],
    [3, agent, 'off'],
  ]
  for (const [code, caller, ...args] of steps)
    expect((await caller(...args)).code, args.join(' ').slice(0, 60)).toBe(code)
  expect(await json('link', 'read')).toMatchObject([{ text: 'Line one\nLine two' }])
  expect(await json('cards')).toMatchObject([{ question: 'shop asks to switch Rostrum off' }])
  expect((await rostrum('cards', '--all')).stdout).toContain('Which one?')
})

describe('the hook', () => {
  test('restarts a killed daemon, which has lost nothing, and a waiting picker gets its answer', async () => {
    const { rostrum, hook, payload, json, killDaemon } = machine()
    await rostrum('up')
    const questions = [{ question: 'Which?', options: [{ label: 'A' }, { label: 'B' }] }]
    const waiting = hook(payload('PermissionRequest', { tool_name: 'AskUserQuestion', tool_input: { questions } }))
    const [card] = await until(async () => (await json('cards')).length && json('cards'))
    await rostrum('send', 'shop', 'acknowledged')
    await killDaemon()
    expect((await hook(payload('UserPromptSubmit', { prompt: 'go on' }))).stdout).toContain('> acknowledged')
    expect(await json('cards')).toMatchObject([{ id: card.id }])
    await rostrum('answer', card.id, 'B')
    expect((await waiting).stdout).toContain('"answers":{"Which?":"B"}')
  })

  test('refuses held kinds and passes the rest when the daemon hangs or cannot start, and does nothing once off', async () => {
    const { rostrum, hook, shell, json, state, killDaemon } = machine()
    await rostrum('up')
    const decisions = async () =>
      (await Promise.all([hook(shell('npm publish')), hook(shell('npm test'))])).map(decisionIn)
    const { pid } = (await json('status')).daemon
    process.kill(pid, 'SIGSTOP')
    const whileHung = await decisions()
    process.kill(pid, 'SIGCONT')
    expect(whileHung).toEqual(['deny', undefined])

    await killDaemon()
    for (const suffix of ['', '-wal']) writeFileSync(join(state, `rostrum.db${suffix}`), 'not a database '.repeat(500))
    expect(await decisions()).toEqual(['deny', undefined])
    expect((await rostrum('up')).stderr).toContain('not a database')
    await rostrum('off')
    expect(await decisions()).toEqual([undefined, undefined])
  })

  test('exits 0 on any input, passes a 10 MB write, and refuses a command past its limit', async () => {
    const { rostrum, hook, payload, shell, repo } = machine()
    await rostrum('up')
    const write = payload('PreToolUse', {
      tool_name: 'Write',
      tool_input: { file_path: join(repo, 'big'), content: 'x'.repeat(10 * 2 ** 20) },
    })
    for (const input of ['', '{"torn', 'null', '[]', write]) {
      const result = await hook(input)
      expect([result.code, decisionIn(result)]).toEqual([0, undefined])
    }
    expect(await hook('x'.repeat(65 * 2 ** 20))).toMatchObject({
      code: 0,
      stderr: expect.stringContaining('limit of 64 MB'),
    })
    expect(decisionIn(await hook(shell(`echo ${'x'.repeat(2 ** 20)}`)))).toBe('deny')
  })
})

test('a newer CLI restarts an older daemon, and the hooks outlive its folder and its Node', async () => {
  const { home, state, env, rostrum, as, json, shell, killDaemon } = machine()
  mkdirSync(join(home, '.claude'))
  await rostrum('up', '--yes')
  const old = (await json('status')).daemon

  const [newer, node] = [join(scratch(), 'dist'), join(scratch(), 'node')]
  cpSync('dist', newer, { recursive: true })
  symlinkSync(resolve('node_modules'), join(newer, '../node_modules'))
  for (const name of readdirSync(newer).filter((file) => file.endsWith('.cjs')))
    writeFileSync(join(newer, name), readFileSync(join(newer, name), 'utf8').replaceAll(old.build, '7.0.0+1'))
  expect(JSON.parse((await as({}, join(newer, 'cli.cjs'))('status', '--json')).stdout).daemon).toMatchObject({
    build: '7.0.0+1',
    url: old.url,
  })
  expect(isRunning(old.pid, null)).toBe(false)

  await killDaemon()
  rmSync(newer, { recursive: true })
  const launcher = join(state, 'bin/rostrum')
  writeFileSync(launcher, readFileSync(launcher, 'utf8').replaceAll(process.execPath, node))
  const { stdout } = await run('sh', [join(state, 'engines/claude/rostrum/hooks/hook.sh')], {
    env,
    input: shell('npm publish'),
  })
  expect(stdout).toContain('Held for the owner as D-1')
  expect((await json('status')).daemon.build).toBe('7.0.0+1')
})

test('explain answers a line for each line, with no daemon', async () => {
  const { env, repo, state } = machine()
  const explain = async (what, ...texts) => {
    const input = texts.map((text) => (text ? JSON.stringify({ text }) : '{torn')).join('\r\n')
    return (await run(process.execPath, [CLI, 'explain', what, '--json'], { env, cwd: repo, input })).stdout
      .trim()
      .split('\n')
      .map(JSON.parse)
  }
  expect(await explain('command', 'git push', null, 'echo git push')).toMatchObject([
    { held: true, kind: 'push-default' },
    { error: expect.stringContaining('line 2') },
    { held: false },
  ])
  expect(await explain('ending', 'Do you want tabs or spaces?', 'Done.')).toMatchObject([
    { ask: true, options: ['tabs', 'spaces'] },
    { ask: false },
  ])
  expect(existsSync(state)).toBe(false)
})

test('the demo reacts to answers, touches no real state and leaves nothing behind', async () => {
  const { env, home, as } = machine()
  const demo = spawn(process.execPath, [CLI, 'demo', '--no-open'], { env })
  onTestFinished(() => void demo.kill())
  let said = ''
  demo.stdout.on('data', (chunk) => (said += chunk))
  const [, state] = await until(() => /ROSTRUM_HOME=(\S+)/.exec(said))
  const json = async (...args) => JSON.parse((await as({ ROSTRUM_HOME: state })(...args, '--json')).stdout)
  const cards = await until(async () => (await json('cards')).length === 4 && json('cards'))
  expect(await json('collisions')).toMatchObject([{ kind: 'conflict', paths: ['src/cart.js'] }])
  for (const { id, options } of cards) await json('answer', id, options[0].id)
  for (const words of ['now runs on Postgres', 'placeholder customer', 'build is fresh', 'fix is on main'])
    await until(() => said.includes(words), { explain: () => said })
  const { pid } = (await json('status')).daemon
  demo.kill('SIGINT')
  await once(demo, 'exit')
  expect([existsSync(state), isRunning(pid, null), readdirSync(home)]).toEqual([false, false, []])
})
