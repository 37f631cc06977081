import { existsSync, readFileSync, readlinkSync, statSync, symlinkSync, unlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { until } from '../src/testing/until.ts'
import { test } from './harness/fixture.ts'
import { doesTheMainJob } from './harness/main-job.ts'
import { bash, call, picker, say } from './harness/model.ts'
import { FREE_SHELL } from './harness/world.ts'

const askDatabase = () => call('AskUserQuestion', { questions: [picker('Which database?', ['Postgres', 'SQLite'])] })
const times = (text, part) => text.split(part).length - 1

/** A Claude Code in which mods do not load: the same program, but the trial of the mod never comes back. */
async function upWithoutMods(world) {
  const path = join(world.bin, 'claude')
  const real = readlinkSync(path)
  unlinkSync(path)
  writeFileSync(path, `#!/bin/sh\ncase "$*" in *--plugin-dir*) exit 0 ;; esac\nexec '${real}' "$@"\n`, { mode: 0o755 })
  expect(await world.up()).toContain('command hooks stand in')
  unlinkSync(path)
  symlinkSync(real, path)
}

async function upWithMod(world) {
  expect(await world.up()).not.toContain('command hooks')
}

describe.for([
  ['the mod', upWithMod],
  ['command hooks', upWithoutMods],
])('through %s', ([, up]) => {
  test('three open windows are adopted, ask in three ways and carry on', async ({ world }) => {
    await doesTheMainJob(world, () => up(world))
    expect((await world.rostrum('doctor')).stdout).not.toContain('FAIL')
  })

  test('a picker takes several questions, several choices and own words, and outlives kill -9', async ({ world }) => {
    await up(world)
    const window = await world.claude()
    const questions = [
      picker('Which database?', ['Postgres', 'SQLite (Recommended)']),
      picker('Which checks?', ['Lint', 'Types', 'Tests'], { multiSelect: true }),
      picker('Name?', ['a', 'b']),
    ]
    await window.run(call('AskUserQuestion', { questions }))
    const [database, checks, name] = await world.cards(3)
    await window.shows('Which database?')
    await world.json('answer', database.id, '1')
    process.kill((await world.json('status')).daemon.pid, 'SIGKILL')
    await sleep(1500)
    expect((await world.cards(2)).map(({ id }) => id)).toEqual([checks.id, name.id])
    await world.json('answer', checks.id, 'Lint', 'Tests')
    await world.json('answer', name.id, '--text', 'call it "jobs"')
    const { latest } = await window.told('"Which database?"="SQLite (Recommended)"')
    expect(latest).toContain('"Which checks?"="Lint, Tests"')
    expect(latest).toContain('jobs')
    await world.settled(name, 'relayed')
  })

  test('what is answered or dismissed in its window closes itself and is never relayed', async ({ world }) => {
    await up(world)
    const window = await world.claude()
    await window.run(askDatabase(), bash('sleep 8 && touch slow.txt'), askDatabase())
    const [first] = await world.cards(1)
    await window.shows('Which database?')
    await sleep(500)
    window.press('2')
    expect((await world.settled(first, 'dropped')).reason).toBe('answered in its window: SQLite')
    expect((await world.rostrum('answer', first.id, '1')).code).toBe(3)

    const [permission] = await world.cards(1)
    await window.shows('Do you want to proceed?')
    await sleep(500)
    window.press('Enter')
    await world.settled(permission, 'dropped')
    expect(existsSync(join(world.repo, 'slow.txt'))).toBe(false)

    const [second] = await world.cards(1)
    await sleep(700)
    window.press('Escape')
    expect((await world.settled(second, 'dropped')).reason).toBe('dismissed in its window')

    await window.run(say('Should I also migrate the archive?'))
    const [prose] = await world.cards(1)
    await world.json('send', 'shop', 'A message is not an answer')
    await window.told('A message is not an answer')
    await sleep(1000)
    await world.cards(1)
    await window.type('No, leave the archive')
    expect((await world.settled(prose, 'dropped')).reason).toBe('answered in its window')
  })

  test('a denial and a plan approval reach the model', async ({ world }) => {
    await up(world)
    const window = await world.claude()
    await window.run(bash('touch denied.txt'), call('EnterPlanMode', {}), call('ExitPlanMode', {}), say('Planned.'))
    const [permission] = await world.cards(1)
    await world.json('answer', permission.id, '--text', 'Yes, but tomorrow')
    expect((await window.told('Yes, but tomorrow')).latest).toContain('did not approve')
    const plan = await until(async () => (await world.json('cards')).find(({ kind }) => kind === 'plan'))
    await world.json('answer', plan.id, 'allow')
    await window.told('approved')
    await world.settled(permission, 'relayed')
    await world.settled(plan, 'relayed')
    expect(existsSync(join(world.repo, 'denied.txt'))).toBe(false)
  })

  test('mail wakes an idle session and reaches a busy one mid-turn, in order and never inside a subagent', async ({
    world,
  }) => {
    await up(world)
    const window = await world.claude({ args: FREE_SHELL })
    await window.session({ connected: true })
    await world.json('send', 'shop', '/etc/hosts is the file')
    await window.told('/etc/hosts is the file')

    const errand = world.model.script(bash('sleep 1'), bash('sleep 1'), bash('sleep 1'), say('Errand done.'))
    const agent = call('Agent', { description: 'errand', prompt: `ERRAND ${errand}` })
    await window.run(agent, bash('sleep 2'), bash('true'), bash('true'), bash('true'), say('Finished.'))
    await until(() => window.requests().some(({ all }) => all.includes('ERRAND')))
    for (const text of ['first-word', 'second-word', 'third-word']) await world.json('send', 'shop', text)
    const { all, body } = await window.told('third-word')
    expect(all).toMatch(/first-word[\s\S]*second-word[\s\S]*third-word/)
    expect(JSON.stringify(body.messages)).not.toContain('Finished.')
    await window.told('Errand done.')
    await window.session({ undelivered: 0, state: 'idle' })
    expect(window.requests().filter(({ all }) => all.includes('ERRAND') && /-word|House rules/.test(all))).toEqual([])
    expect(times(window.requests().at(-1).all, 'second-word')).toBe(1)
  })

  test('the rules come once and again after compaction, wake nobody, and the name outlives /clear', async ({
    world,
  }) => {
    await up(world)
    await world.up('--note', 'Freeze on Friday')
    const window = await world.claude()
    await sleep(1500)
    expect(window.requests()).toEqual([])
    await window.type('hello')
    await window.told('hello')
    await window.session({ state: 'idle' })
    await window.type('again')
    const { all } = await window.told('again')
    expect([times(all, 'House rules'), times(all, 'Freeze on Friday')]).toEqual([1, 1])

    await window.type('/compact')
    await window.shows('Compacted')
    await window.type('after')
    expect(times((await window.told('after')).all, 'House rules')).toBe(1)

    await window.session({ state: 'idle' })
    await window.type('/clear')
    const cleared = await until(async () => (await world.json('status')).sessions.find(({ id }) => id !== window.id))
    expect(cleared.name).toBe('shop')
    window.id = cleared.id
    await world.json('send', 'shop', 'after the clear')
    expect((await window.told('after the clear')).all).toContain('House rules')
    expect((await world.json('status')).sessions).toHaveLength(1)
  })

  test('a session killed mid-tool is marked dead, and on resume is told so and given its mail', async ({ world }) => {
    await up(world)
    const window = await world.claude({ args: FREE_SHELL })
    await window.run(bash('sleep 3'))
    await window.session({ state: 'working' })
    await sleep(1000)
    process.kill(window.pid, 'SIGKILL')
    await until(async () => (await world.json('status')).sessions[0].state === 'dead')
    await world.json('send', 'shop', 'sent while you were away')
    const resumed = await world.claude({ resume: window.id })
    await resumed.told('sent while you were away')
    await resumed.told('You were cut off')
    expect((await resumed.session({ undelivered: 0 })).name).toBe('shop')
  })

  test('a headless run is never waited on or turned into a question, and a 10 MB write passes', async ({ world }) => {
    await up(world)
    const big = join(world.repo, 'big.txt')
    const prompt = world.model.script(
      call('Write', { file_path: big, content: 'x'.repeat(10 * 2 ** 20) }),
      bash('touch refused.txt'),
      say('Shall I go on?'),
    )
    const { code, stdout } = await run(
      'claude',
      ['-p', prompt, '--permission-mode', 'manual', '--allowedTools', 'Write'],
      { env: world.env, cwd: world.repo, timeoutMs: 90_000 },
    )
    expect([code, stdout.trim()]).toEqual([0, 'Shall I go on?'])
    expect(statSync(big).size).toBe(10 * 2 ** 20)
    expect(await world.json('cards', '--all')).toEqual([])
  })

  test("a background subagent's dialog shows within five seconds", async ({ world }) => {
    await up(world)
    const window = await world.claude()
    await window.run(
      call('Agent', { description: 'errand', prompt: world.model.script(bash('touch errand.txt')) }),
      say('Started.'),
    )
    const [card] = await world.cards(1)
    await window.shows('Do you want to proceed?')
    await sleep(700)
    window.press('Enter')
    await world.settled(card, 'dropped')
    await until(() => existsSync(join(world.repo, 'errand.txt')))
  })
})

test('asks that were open before adoption are found in the transcript', async ({ world }) => {
  const [picking, asking] = [await world.claude(), await world.claude()]
  await picking.run(askDatabase())
  await picking.shows('Which database?')
  await asking.run(say('Should I merge it?'))
  await asking.shows('Should I merge it?')
  await sleep(500)
  await world.up()
  const [dialog, prose] = await world.cards(2)
  expect(dialog).toMatchObject({
    question: 'Which database?',
    answerable: false,
    window: expect.stringMatching(/^tmux t0:/),
  })
  expect((await world.rostrum('answer', dialog.id, '1')).stderr).toContain(dialog.window)
  await world.json('answer', prose.id, '--text', 'Not yet')
  await asking.told('Not yet')
  picking.press('Enter')
  await world.settled(dialog, 'dropped')
})

test('what happened while Rostrum was off is caught up with', async ({ connected: world }) => {
  const [answered, picking] = [await world.claude(), await world.claude()]
  await answered.run(say('Should I merge it?'))
  const [prose] = await world.cards(1)
  await world.rostrum('off')
  await answered.type('Not today')
  await answered.told('Not today')
  await picking.run(askDatabase())
  await picking.shows('Which database?')
  await sleep(500)
  await world.up()
  await world.settled(prose, 'dropped')
  expect(await world.cards(1)).toMatchObject([{ question: 'Which database?', answerable: false }])
})

test('an approved plan returns its session to the mode that it had', async ({ connected: world }) => {
  const window = await world.claude({ args: ['--permission-mode', 'acceptEdits'] })
  await window.run(call('EnterPlanMode', {}), call('ExitPlanMode', {}), say('Planned.'))
  await world.json('answer', (await world.cards(1))[0].id, 'allow')
  await window.shows('Planned.')
  await window.shows('accept edits on')
})

test('after off and after uninstall, an open window carries on without a word', async ({ world }) => {
  const settings = join(world.home, '.claude/settings.json')
  const mine = '{\n\t"model": "opus",\n\t"permissions": {"allow": ["Bash(true)"]}\n}'
  writeFileSync(settings, mine)
  await world.up()
  const window = await world.claude({ args: FREE_SHELL })
  await window.session({ connected: true })
  expect((await world.rostrum('uninstall', '--yes')).code).toBe(0)
  expect(readFileSync(settings, 'utf8')).toBe(mine)
  await window.run(bash('echo still-$((1+1))'), say('Shall I go on?'))
  await window.told('still-2')
  await sleep(2500)
  expect(window.screen()).not.toMatch(/hook|error|rostrum/i)
  expect((await world.rostrum('status')).stderr).toContain('Rostrum is off')
  expect((await run('claude', ['plugin', 'list'], { env: world.env })).stdout).not.toContain('rostrum')

  await world.up()
  await world.json('send', 'shop', 'back again')
  await window.told('back again')
})
