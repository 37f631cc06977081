import { existsSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { describe, expect } from 'vitest'
import { readIfThere } from '../../src/base/files.ts'
import { ENGINES } from '../../src/engines/index.ts'
import { until } from '../../src/testing/until.ts'
import { test as base } from './fixture.ts'
import { say } from './model.ts'
import { commitToPush } from './remote.ts'
import { openWindow, prepare } from './windows.ts'

/** What every engine must do with its real CLI. Where its adapter declares that it cannot, the desk must say so. */
export function engineContract(driver) {
  const { title, capabilities } = ENGINES.find(({ name }) => name === driver.engine)
  const can = (capability) => capabilities[capability] === true
  const test = base.extend({
    ready: async ({ world }, use) => {
      await prepare(world, driver)
      await use(world)
    },
  })

  async function connected(world, options) {
    await world.up()
    return openWindow(world, driver, options)
  }

  /** Mail reaches an idle session by itself, or else with the next thing that the owner types. */
  async function expectMail(window, text) {
    if (!can('wake')) {
      expect((await window.session({ undelivered: 1 })).limit).toBeTruthy()
      await window.run(driver.shell('true'))
    }
    await window.told(text)
    await window.session({ undelivered: 0, state: 'idle' })
  }

  describe(title, () => {
    test('a window that was open before up connects, or the board says that it has not', async ({ ready: world }) => {
      const window = await openWindow(world, driver)
      const said = await world.up()
      if (!can('adoptsOpen')) return expect(said).toMatch(/restart/i)
      await world.json('send', (await window.session({ connected: true })).name, 'Welcome aboard')
      await expectMail(window, 'Welcome aboard')
    })

    test('a new session is adopted once, is given the rules once, has the skills and can report', async ({
      ready: world,
    }) => {
      const window = await connected(world)
      await window.run(driver.shell('true'), driver.report('Parser shipped'), say('Reported.'))
      await until(async () => (await window.session()).report?.text === 'Parser shipped', { explain: window.screen })
      await window.session({ state: 'idle', engine: driver.engine, repository: 'shop' })
      const { all, body } = window.requests().at(-1)
      expect(all.split('House rules')).toHaveLength(2)
      expect(JSON.stringify(body).includes('conduct-join')).toBe(can('skills'))
      expect((await world.json('status')).sessions).toHaveLength(1)
      expect((await world.rostrum('doctor')).stdout).not.toContain('FAIL')
    })

    test('mail reaches a busy session, and an idle one', async ({ ready: world }) => {
      const window = await connected(world)
      await window.run(
        driver.shell('sleep 3'),
        driver.shell('true'),
        driver.shell('echo last-$((1+1))'),
        say('Finished.'),
      )
      const { name } = await window.session({ state: 'working' })
      await world.json('send', name, 'Change of plan')
      expect((await window.told('last-2')).all.includes('Change of plan')).toBe(can('midTurn'))
      await window.session({ state: 'idle', undelivered: 0 })
      await world.json('send', name, 'One more thing')
      await expectMail(window, 'One more thing')
    })

    test('a question in prose is a card, and its answer comes back', async ({ ready: world }) => {
      const window = await connected(world)
      await window.run(say('Which should the queue use?\n\n1. Postgres\n2. SQLite'))
      const [card] = await world.cards(1)
      await world.json('answer', card.id, 'SQLite')
      await expectMail(window, 'Which should the queue use?')
      await world.settled(card, 'relayed')
    })

    for (const [what, raises, answers, step, evidence] of [
      [
        'picker',
        'questionCards',
        'answersQuestions',
        () => driver.question('Which database?', ['Postgres', 'SQLite']),
        (_, window) => window.told('Postgres'),
      ],
      [
        'permission',
        'permissionCards',
        'answersPermissions',
        () => driver.guarded('touch permitted.txt'),
        ({ repo }) => until(() => existsSync(join(repo, 'permitted.txt'))),
      ],
    ])
      test(`a ${what} is a card that the desk answers, or that names its window`, async ({ ready: world }) => {
        const window = await connected(world, { asks: true })
        await window.run(step())
        if (!can(raises)) await sleep(3000)
        const [card] = await world.cards(Number(can(raises)))
        if (!card) return
        expect(card.answerable).toBe(can(answers))
        await sleep(1000)
        if (can(answers)) await world.json('answer', card.id, card.options[0].id)
        else await driver.acceptDialog(window)
        await evidence(world, window)
        await world.settled(card, can(answers) ? 'relayed' : 'dropped')
        expect(await world.json('cards', '--all')).toHaveLength(1)
      })

    test('the gate: the ref does not move before the go, and does after', async ({ ready: world }) => {
      const moved = commitToPush(world)
      const window = await connected(world)
      await window.run(driver.shell('git push origin main'))
      const [card] = await world.cards(1)
      if (!can('nativeHold')) await window.session({ state: 'idle' })
      expect([card.kind, moved()]).toEqual(['hold', false])
      await world.json('answer', card.id, 'go')
      if (!can('nativeHold')) {
        await expectMail(window, card.id)
        await window.run(driver.shell('git push origin main'))
      }
      await until(moved, { explain: window.screen })
    })

    test("the collision guard: an edit of another session's file is refused, and names its holder", async ({
      ready: world,
    }) => {
      const [first, second] = [await connected(world), await openWindow(world, driver)]
      const file = join(world.repo, 'notes.txt')
      await first.run(driver.write(file, 'first\n'))
      await until(() => existsSync(file), { explain: first.screen })
      const { name } = await first.session({ state: 'idle' })
      await second.run(driver.shell('echo second > notes.txt'))
      expect((await second.told('rostrum worktree')).latest).toContain(name)
      expect(readFileSync(file, 'utf8')).toBe('first\n')
    })

    test('a Rostrum that has been deleted blocks no tool', async ({ ready: world }) => {
      const window = await connected(world)
      const { pid } = (await world.json('status')).daemon
      rmSync(join(world.home, '.rostrum'), { recursive: true })
      process.kill(pid, 'SIGKILL')
      await window.run(driver.shell('echo still-$((1+1))'))
      expect((await window.told('still-2')).latest).not.toMatch(/blocked|denied/i)
    })

    test('uninstall gives every config file its bytes back', async ({ ready: world }) => {
      const saved = () => driver.configFiles(world).map(readIfThere)
      const before = saved()
      await world.up()
      expect(saved()).not.toEqual(before)
      expect((await world.rostrum('uninstall', '--yes')).code).toBe(0)
      expect(saved()).toEqual(before)
    })
  })
}
