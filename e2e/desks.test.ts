import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { expect } from 'vitest'
import { run } from '../src/base/run.ts'
import { until } from '../src/testing/until.ts'
import { tool } from './harness/browser.ts'
import { test } from './harness/fixture.ts'
import { doesTheMainJob } from './harness/main-job.ts'
import { PROJECT } from './harness/world.ts'

const CLI = [process.execPath, join(PROJECT, 'dist/cli.cjs')]
/** Longer than a desk ignores keys for a card that has only just come up. */
const settle = () => sleep(800)

const ask = async (world, id, ...args) =>
  JSON.parse(
    (
      await run(CLI[0], [CLI[1], 'ask', ...args, '--json'], {
        env: { ...world.env, CLAUDE_CODE_SESSION_ID: id },
        cwd: world.repo,
      })
    ).stdout,
  )
const YES_NO = ['--option', 'Yes', '--option', 'No']

async function openPage(browser, url, options = {}) {
  const page = await browser.newPage({ viewport: { width: 1280, height: 860 }, ...options })
  await page.goto(url)
  await page.getByText('● live').waitFor()
  return page
}
const deskOf = async (world, browser) => openPage(browser, (await world.json('status')).daemon.url)

test('the owner presses three keys on the page, and three sessions carry on', async ({ world, browser }) => {
  let page
  const start = async () => {
    await world.up()
    page = await deskOf(world, browser)
  }
  await doesTheMainJob(world, start, async ({ id }) => {
    await page.locator(`.focused[data-card="${id}"]`).waitFor()
    await page.keyboard.press('1')
  })
  await page.getByText('Nothing needs you').waitFor()
})

test('a card that arrives never takes a key press meant for another', async ({ connected: world, browser }) => {
  const [first, second] = [await ask(world, 'a', 'First?', ...YES_NO), await ask(world, 'b', 'Second?', ...YES_NO)]
  const page = await deskOf(world, browser)
  const critical = await ask(world, 'c', 'Critical?', ...YES_NO, '--critical')
  await page.getByText('Critical?', { exact: true }).waitFor()
  await page.keyboard.press('2')
  expect((await world.settled(first, 'answered')).answer).toBe('No')

  // The key lands in the very frame in which the card in focus is replaced from elsewhere.
  await page.locator(`.focused[data-card="${second.id}"]`).waitFor()
  const pressed = page.evaluate(
    (id) =>
      new Promise((done) => {
        new MutationObserver((_, observer) => {
          if (!document.querySelector(`.focused[data-card="${id}"]`)) return
          observer.disconnect()
          done(document.body.dispatchEvent(new KeyboardEvent('keydown', { key: '1', bubbles: true })))
        }).observe(document.body, { childList: true, subtree: true })
      }),
    critical.id,
  )
  await world.json('drop', second.id)
  await pressed
  await page.getByText('only just come up').waitFor()
  await world.cards(1)
})

test('own words, drop, a rule, a message and a lost connection', async ({ connected: world, browser }) => {
  const cards = []
  for (const name of ['One', 'Two', 'Three']) cards.push(await ask(world, 'a', `${name}?`, ...YES_NO))
  const page = await deskOf(world, browser)
  const keys = async (card, key, text) => {
    await page.locator(`.focused[data-card="${card.id}"]`).waitFor()
    await page.keyboard.press(key)
    if (text) await page.locator('.focused textarea').pressSequentially(text)
    else await page.getByText('Answer "Yes" whenever shop asks "Three?"').waitFor()
    await page.locator('.focused :focus').press('Enter')
  }
  await keys(cards[0], 't', 'take 2 days')
  expect((await world.settled(cards[0], 'answered')).answer).toBe('take 2 days')
  await keys(cards[1], 'd', 'not mine')
  expect((await world.settled(cards[1], 'dropped')).reason).toContain('not mine')
  await keys(cards[2], 'a')
  await page.getByRole('button', { name: 'Disable' }).click()
  await until(async () => (await world.json('rules'))[0].disabled)

  await page.getByLabel('Message shop').fill('hello')
  await page.keyboard.press('Enter')
  await page.getByText('3 undelivered').waitFor()
  await world.rostrum('off')
  await page.getByText('Connection lost').waitFor()
  await world.up()
  await page.getByText('● live').waitFor()
})

test("an agent's Markdown is shown, and nothing in it runs or loads", async ({ connected: world, browser }) => {
  const context =
    '**bold** <img src=x onerror="document.title=1"> [bad](javascript:alert(1)) ![pixel](http://127.0.0.1:9/p.png) [PR](https://example.com/1) a &amp; b <script>1</script>'
  await ask(world, 'a', '<b>Sure?</b>', '--context', context)
  const page = await deskOf(world, browser)
  expect(await page.locator('h3').textContent()).toBe('<b>Sure?</b>')
  expect(await page.locator('.markdown *').evaluateAll((all) => all.map((element) => element.tagName))).toEqual([
    'P',
    'STRONG',
    'A',
    'A',
  ])
  expect(page.url()).not.toContain('token')

  const stranger = await browser.newPage()
  await stranger.goto(page.url())
  await stranger.getByText('not signed in').waitFor()
})

test('the demo desk fits a desktop and a phone, light and dark, with no serious accessibility finding', async ({
  world,
  browser,
}) => {
  const demo = world.terminal([...CLI, 'demo', '--no-open'])
  const [url] = await until(() => /http:\S+token=\w{48}/.exec(demo.screen()))
  const artifacts = join(PROJECT, 'e2e/artifacts')
  mkdirSync(artifacts, { recursive: true })
  for (const [name, viewport] of Object.entries({
    desktop: { width: 1280, height: 1000 },
    phone: { width: 375, height: 740 },
  }))
    for (const colorScheme of ['light', 'dark']) {
      const page = await openPage(browser, url, { viewport, colorScheme })
      await page.locator('.card').nth(3).waitFor()
      await page.locator('.hunk').waitFor()
      if (colorScheme === 'dark') await page.locator('.card', { hasText: 'Push 1 commit' }).click()
      await page.screenshot({ path: join(artifacts, `${name}-${colorScheme}.png`), fullPage: name === 'phone' })
      expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBeLessThanOrEqual(viewport.width)
      await page.evaluate(tool('axe-core').source)
      const { violations } = await page.evaluate(() => axe.run())
      expect(
        violations
          .filter(({ impact }) => ['serious', 'critical'].includes(impact))
          .map(({ id, nodes }) => `${id} ${nodes[0].html}`),
      ).toEqual([])
    }
  demo.press('C-c')
  await sleep(1500)
})

test('a yes-or-no question with no choices is one key too', async ({ connected: world, browser }) => {
  const card = await ask(world, 'a', 'The checks pass. Should I merge it?')
  await (await deskOf(world, browser)).keyboard.press('2')
  expect((await world.settled(card, 'answered')).answer).toBe('No')
})

test('the terminal desk is live, and answers on single keys', async ({ connected: world }) => {
  const desk = world.terminal([...CLI, 'desk'])
  await desk.shows('No card is waiting')
  const cards = []
  for (const name of ['One', 'Two', 'Three']) cards.push(await ask(world, 'a', `${name}?`, ...YES_NO))
  await desk.shows('3 cards')
  await settle()
  desk.press('2')
  expect((await world.settled(cards[0], 'answered')).answer).toBe('No')
  desk.press('j', 't')
  await desk.type('after 1 day')
  expect((await world.settled(cards[2], 'answered')).answer).toBe('after 1 day')
  desk.press('d', 'Enter')
  await world.settled(cards[1], 'dropped')
  await world.rostrum('off')
  await desk.shows('Connection lost')
})

test('at a terminal, up lists its changes and asks', async ({ world }) => {
  const shell = world.terminal(['sh'])
  for (const [reply, outcome] of [
    ['n', 'nothing was changed'],
    ['y', 'Claude Code is connected'],
  ]) {
    await shell.type(`clear; ${CLI.join(' ')} up --no-open`)
    await until(() => /enabledPlugins[\s\S]*\[Y\/n\]\s*$/.test(shell.screen()), { explain: shell.screen })
    await shell.type(reply)
    await shell.shows(outcome)
    await shell.shows('The desk:')
  }
})
