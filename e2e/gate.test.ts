import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { until } from '../src/testing/until.ts'
import { test } from './harness/fixture.ts'
import { bash, call, say } from './harness/model.ts'
import { commitToPush } from './harness/remote.ts'
import { FREE_SHELL } from './harness/world.ts'

const push = () => bash('git push origin main')

test("the hold is the window's own dialog, in bypass mode too, and a yes there is the go", async ({ world }) => {
  const moved = commitToPush(world)
  writeFileSync(join(world.home, '.claude/settings.json'), '{"skipDangerousModePermissionPrompt": true}')
  await world.up()
  // Claude Code refuses bypass mode to root, unless it is told that it runs in a sandbox, as it does here.
  const window = await world.claude({ args: ['--dangerously-skip-permissions'], env: ['IS_SANDBOX=1'] })
  await window.run(push(), say('Pushed.'))
  const [card] = await world.cards(1)
  await window.shows(`Held by Rostrum as ${card.id}`)
  await sleep(700)
  expect(moved()).toBe(false)
  window.press('Enter')
  await until(moved)
  await world.settled(card, 'dropped')
  await window.session({ state: 'idle' })
  await world.cards(0)
})

test("another hook cannot approve a hold in the owner's place", async ({ world }) => {
  const moved = commitToPush(world)
  const allow = JSON.stringify({
    hookSpecificOutput: { hookEventName: 'PermissionRequest', decision: { behavior: 'allow' } },
  })
  const hooks = { PermissionRequest: [{ hooks: [{ type: 'command', command: `echo '${allow}'` }] }] }
  writeFileSync(join(world.home, '.claude/settings.json'), JSON.stringify({ hooks }))
  await world.up()
  const window = await world.claude()
  await window.run(bash('touch ordinary.txt'), push())
  const card = await until(async () => (await world.json('cards')).find(({ kind }) => kind === 'hold'))
  await sleep(2000)
  expect(moved()).toBe(false)
  await world.json('answer', card.id, 'hold')
  await window.told('did not approve')
  expect(moved()).toBe(false)
})

test('beside another session the call is denied at once, and the go wakes it', async ({ connected: world }) => {
  const moved = commitToPush(world)
  const [window] = [await world.claude({ args: FREE_SHELL }), await world.claude()]
  await window.run(push(), say('It is held. May I push?'), push(), say('Pushed.'))
  await window.told('Held for the owner as D-1')
  await window.session({ state: 'idle' })
  const [card] = await world.cards(1)
  expect(moved()).toBe(false)
  await world.json('answer', card.id, 'go')
  await until(moved)
})

test("a call is judged in its own folder, after a cd and in a subagent's worktree", async ({ connected: world }) => {
  commitToPush(world)
  const window = await world.claude({ args: FREE_SHELL })
  const errand = world.model.script(bash('rm -rf ../../../../elsewhere'), say('Held.'))
  await window.run(
    bash('mkdir -p a/b && cd a/b'),
    bash('rm -rf ../c'),
    bash('cd ../..'),
    call('Agent', { description: 'errand', prompt: errand, isolation: 'worktree' }),
    say('Started.'),
  )
  expect((await world.cards(1))[0].question).toContain(join(world.home, 'elsewhere'))
})

test('a headless run is guarded, even when no daemon can start', async ({ connected: world }) => {
  const moved = commitToPush(world)
  process.kill((await world.json('status')).daemon.pid, 'SIGKILL')
  for (const suffix of ['', '-wal'])
    writeFileSync(join(world.home, `.rostrum/rostrum.db${suffix}`), 'not a database '.repeat(500))
  const prompt = world.model.script(push(), bash('echo still-$((1+1))'), say('Done.'))
  await run('claude', ['-p', prompt, ...FREE_SHELL], { env: world.env, cwd: world.repo, timeoutMs: 90_000 })
  expect(world.model.requests.at(-1).all).toMatch(/daemon does not answer[\s\S]*still-2/)
  expect(moved()).toBe(false)
})
