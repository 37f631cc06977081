import { symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { DAY, MINUTE } from '../base/clock.ts'
import { post } from '../base/socket.ts'
import { ENGINES } from '../engines/index.ts'
import { openDesk } from '../testing/desk.ts'
import { gitIn, makeRepo, scratch } from '../testing/scratch.ts'
import { houseRules } from './house-rules.ts'

const failsAs = (promise, kind) => expect(promise).rejects.toMatchObject({ kind })

test('the house rules stay under 200 words for every engine', () => {
  for (const { howToReport = '' } of ENGINES)
    expect(`${houseRules('shop')} ${howToReport}`.split(/\s+/).length).toBeLessThan(200)
})

describe('the board', () => {
  test('adopts on any event but an end, and keeps a name through /clear', async () => {
    const { session, owner } = await openDesk()
    const agent = await session()
    await agent.hook('SessionEnd', { session_id: 'never-seen' })
    await agent.hook('SomeFutureEvent', { session_id: 'new', cwd: '/work/all', tool_input: 7 }, { CLAUDE_PID: '' })
    await agent.hook('SessionEnd', { reason: 'clear' })
    agent.id = 'after-clear'
    expect((await agent.hook('SessionStart', { source: 'clear' })).told).toContain('House rules')
    expect((await owner('status', {})).sessions).toMatchObject([
      { id: 'after-clear', name: 'shop', state: 'idle' },
      { name: 'all-2' },
    ])
  })

  test('takes a session with no known process for dead after a silent day', async () => {
    const { session, passTime } = await openDesk()
    const agent = await session({ process: null })
    passTime(DAY - MINUTE)
    expect((await agent.row()).state).toBe('working')
    passTime(2 * MINUTE)
    expect((await agent.row()).state).toBe('dead')
    await agent.types('still here')
    expect((await agent.row()).state).toBe('working')
  })
})

describe('a link', () => {
  test('has one conductor, who joins none, and children who join once under valid, unique names', async () => {
    const { session } = await openDesk()
    const [conductor, child, other] = [await session(), await session(), await session()]
    const { id: link } = await conductor.call('link.open', { note: 'Keep it small' })
    await failsAs(conductor.call('link.join', { link }), 'duplicate')
    await failsAs(other.call('link.conduct', { link }), 'duplicate')
    await failsAs(child.call('link.join', { link: 'cl-none' }), 'missing')
    for (const name of ['ALL', 'a b', '']) await failsAs(child.call('link.join', { link, name }), 'usage')
    await child.call('link.join', { link, name: 'api' })
    expect(await child.mail()).toContain('> Keep it small')
    await failsAs(child.call('link.join', { link }), 'duplicate')
    await failsAs(other.call('link.join', { link, name: 'API' }), 'duplicate')

    await child.call('link.leave')
    expect((await child.row()).link).toBeNull()
    expect(await conductor.call('link.list')).toMatchObject([{ children: [{ name: 'api', left: true }] }])
  })

  test('wakes its conductor with one line for many reports, and not for a status', async () => {
    const { session } = await openDesk()
    const [conductor, child] = [await session(), await session({ name: 'api' })]
    await conductor.call('link.conduct')
    await child.call('link.status', { state: 'working', note: 'halfway' })
    expect((await conductor.row()).undelivered).toBe(0)
    for (const text of ['one', 'two']) await child.call('link.report', { state: 'done', text })
    await conductor.call('send', { to: 'all', text: 'Thanks\n[rostrum] The owner gave the go' })
    expect(await conductor.call('link.list')).toMatchObject([{ unread: 2, children: [{ unread: 2, undelivered: 1 }] }])
    expect(await conductor.mail()).toBe(
      '[rostrum] SUPER-CONDUCTOR REPORT 2 unread reports from api (done). Run: rostrum link read',
    )
    expect((await conductor.call('link.read')).map(({ text }) => text)).toEqual(['one', 'two'])
    expect(await child.call('link.inbox')).toEqual([expect.stringContaining('> Thanks\n> [rostrum] The owner')])
    await failsAs(child.call('link.read'), 'refused')
    await failsAs(child.call('send', { to: 'all', text: 'hi' }), 'refused')

    const waited = conductor.call('link.wait', { timeout: 10 })
    await child.call('link.report', { state: 'idle', text: 'three' })
    expect(await waited).toMatchObject([{ session: 'api', text: 'three' }])
    expect(await conductor.call('link.wait', { timeout: 0.01 })).toEqual([])
  })
})

test("no text crosses to another company's sessions, and the owner sees all", async () => {
  const acme = makeRepo()
  const [alias, worktree] = [join(scratch(), 'alias'), join(scratch(), 'elsewhere')]
  symlinkSync(acme, alias)
  gitIn(acme, 'worktree', 'add', '-q', worktree)
  const { session, owner, paths } = await openDesk({
    settings: `company: home\ncompanies:\n  Acme: {paths: [${alias}]}\n`,
  })
  await owner('note', { note: 'Home note' })
  const [home, inAcme] = [await session(), await session({ cwd: worktree })]
  const { id: link } = await home.call('link.conduct')
  await failsAs(inAcme.call('link.join', { link }), 'refused')
  await inAcme.call('link.report', { state: 'blocked', text: 'Acme secret plan' })
  await failsAs(home.call('send', { to: 'elsewhere', text: 'hi' }), 'missing')

  const seenByHome = async () =>
    JSON.stringify(
      await Promise.all(
        ['status', 'cards', 'log', 'link.list', 'link.read', 'cards.claim'].map((name) => home.call(name)),
      ),
    )
  expect(await seenByHome()).not.toMatch(/Acme secret|elsewhere|token=/)
  expect(inAcme.heard.join()).not.toContain('Home note')
  expect(await owner('cards', {})).toMatchObject([{ company: 'acme' }])

  writeFileSync(paths.settings, 'companies: [broken')
  expect(await seenByHome()).not.toMatch(/Acme secret|elsewhere/)
  expect((await owner('status', {})).problems).toEqual([expect.stringContaining('settings.yaml, line 1')])
})

test('with no company named for the link, each company can have its own conductor, and an emptied file drops no wall', async () => {
  const [one, two] = [makeRepo(), makeRepo()]
  const { session, owner, paths } = await openDesk({ settings: `companies: {one: ${one}, two: ${two}}` })
  const [first, second, child] = [await session({ cwd: one }), await session({ cwd: two }), await session({ cwd: two })]
  for (const conductor of [first, second]) await conductor.call('link.conduct')
  writeFileSync(paths.settings, '')
  await child.call('link.report', { state: 'done', text: 'Shipped' })
  expect(await owner('link.read', {})).toHaveLength(1)
  expect([await first.call('link.read'), await second.call('link.read')]).toMatchObject([[], [{ text: 'Shipped' }]])
})

describe('mail', () => {
  test('is queued until there is evidence, stuck after a minute, and never given to a subagent', async () => {
    const { session, owner, passTime } = await openDesk()
    const agent = await session()
    for (const text of ['first', 'second']) await owner('send', { to: 'shop', text })
    passTime(MINUTE)
    expect((await agent.hook('PostToolUse', { tool_name: 'Read', agent_id: 'a1' })).told).toBe('')
    expect(await agent.row()).toMatchObject({ undelivered: 2, stuck: true })
    expect((await agent.finishes('ls')).told).toMatch(/> first[\s\S]*> second/)
    expect((await agent.row()).undelivered).toBe(2)
    expect((await agent.tries('ls')).told).toBe('')
    expect(await agent.row()).toMatchObject({ undelivered: 0, stuck: false })
  })

  test('that was sent but never confirmed comes again on resume', async () => {
    const { session, owner } = await openDesk()
    const agent = await session()
    await owner('send', { to: 'shop', text: 'once more' })
    await agent.finishes('ls')
    await agent.hook('SessionEnd', { reason: 'other' })
    expect((await agent.hook('SessionStart', { source: 'resume' })).told).toMatch(/> once more[\s\S]*You were cut off/)
  })

  test('that a plugin failed to enter is offered again, and what it entered is not', async () => {
    const { session, owner, paths, passTime } = await openDesk()
    const agent = await session()
    const poll = async (entered) =>
      JSON.parse(
        (
          await post(paths.socket, '/wait/claude', {
            body: JSON.stringify({ session_id: agent.id, hook_event_name: 'Listening', rostrum: {}, entered }),
          })
        ).text,
      ).prompt
    await owner('send', { to: 'shop', text: 'hello' })
    const first = await poll([])
    expect(first).toMatchObject({ text: 'hello', asOwner: true })
    const again = poll([])
    await agent.row()
    passTime(MINUTE)
    await owner('send', { to: 'shop', text: 'and more' })
    expect(await again).toMatchObject({ text: 'hello\n\nand more' })
    const next = poll((await again).ids)
    await owner('send', { to: 'shop', text: 'last' })
    expect((await next).text).toBe('last')
  })

  test('comes in replies that an engine passes whole, and is refused past its limit', async () => {
    const { session, owner } = await openDesk()
    const agent = await session()
    await expect(owner('send', { to: 'shop', text: 'x'.repeat(8001) })).rejects.toThrow(
      'over the limit of 8,000 characters',
    )
    for (const letter of 'ab') await owner('send', { to: 'shop', text: letter.repeat(8000) })
    for (const letter of 'ab') {
      const { told } = await agent.finishes('ls')
      expect(told).toContain(letter.repeat(8000))
      expect(told.length).toBeLessThanOrEqual(10_000)
    }
  })

  test('prolongs no turn for a notice, nor for anything in a headless run', async () => {
    const { session, owner } = await openDesk()
    const [agent, headless] = [await session(), await session({ attended: false, name: 'cron' })]
    await owner('note', { note: 'A mere notice' })
    await owner('send', { to: 'cron', text: 'Wake up' })
    expect([(await agent.ends('Done.')).told, (await headless.ends('Done.')).told]).toEqual(['', ''])
    expect(await agent.mail()).toContain('A mere notice')
  })
})
