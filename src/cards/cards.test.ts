import { appendFileSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { DAY, HOUR, MINUTE } from '../base/clock.ts'
import { openDesk } from '../testing/desk.ts'
import { scratch } from '../testing/scratch.ts'

const question = (text, labels, more = {}) => ({ question: text, options: labels.map((label) => ({ label })), ...more })
const picker = (...questions) => ({ tool_name: 'AskUserQuestion', tool_input: { questions } })
const DATABASE = picker(question('Which database?', ['Postgres', 'SQLite']))
const TOUCH = { tool_name: 'Bash', tool_input: { command: 'touch x' } }

async function oneAgent(options = {}) {
  const desk = await openDesk()
  return { ...desk, agent: await desk.session(options) }
}

describe('a dialog', () => {
  test('gets the exact label of a redacted option, recommended first', async () => {
    const { agent, cards, answer } = await oneAgent()
    const secret = `ghp_${'a1'.repeat(18)} (Recommended)`
    const reply = agent.hook('PermissionRequest', picker(question('Which token?', ['None', secret])))
    const [card] = await cards(1)
    expect(card.options).toMatchObject([
      { id: '1', label: '[redacted] (Recommended)' },
      { id: '2', label: 'None' },
    ])
    await answer(card, '1')
    expect((await reply).decision.updatedInput.answers).toEqual({ 'Which token?': secret })
  })

  test('whose labels are numbers is not answered by the wrong one', async () => {
    const { agent, cards, answer } = await oneAgent()
    const reply = agent.hook('PermissionRequest', picker(question('How many workers?', ['2', '4'])))
    await answer((await cards(1))[0], '2')
    expect((await reply).decision.updatedInput.answers).toEqual({ 'How many workers?': '2' })
  })

  test('keeps its card and its stored answer through a restart, hours later', async () => {
    const { agent, cards, answer, card, restart, passTime } = await oneAgent()
    const ask = () => agent.hook('PermissionRequest', DATABASE, { ROSTRUM_REQUEST: 'one' })
    const cut = ask().catch(() => 'cut')
    const [first] = await cards(1)
    passTime(5 * HOUR)
    await restart()
    expect(await cut).toBe('cut')
    await answer(first, 'sqlite')
    await expect(answer(first, '1')).rejects.toMatchObject({ kind: 'duplicate' })
    expect((await ask()).decision.updatedInput.answers).toEqual({ 'Which database?': 'SQLite' })
    expect((await card(first)).status).toBe('answered')
    await agent.hook('PostToolUse', { ...DATABASE, tool_response: { answers: { 'Which database?': 'SQLite' } } })
    expect((await card(first)).status).toBe('relayed')
    expect((await ask()).decision).toBeUndefined()
    await cards(0)
  })

  test('is recorded as the window answered it when the window was first', async () => {
    const { agent, cards, answer, card } = await oneAgent()
    const reply = agent.hook('PermissionRequest', DATABASE)
    const [first] = await cards(1)
    await answer(first, 'SQLite')
    await reply
    await agent.hook('PostToolUse', { ...DATABASE, tool_response: { answers: { 'Which database?': 'Postgres' } } })
    expect(await card(first)).toMatchObject({ status: 'dropped', reason: 'answered in its window: Postgres' })
  })

  test('that the owner drops is left to its window, with no decision', async () => {
    const { agent, cards, owner } = await oneAgent()
    const reply = agent.hook('PermissionRequest', TOUCH)
    await owner('drop', { id: (await cards(1))[0].id })
    expect((await reply).decision).toBeUndefined()
  })

  test('whose session died keeps a choice as mail, but no permission', async () => {
    const { agent, cards, answer, card } = await oneAgent()
    const replies = [
      agent.hook(
        'PermissionRequest',
        picker(question('Which database?', ['Postgres', 'SQLite']), question('Which port?', ['80', '81'])),
      ),
    ]
    await cards(2)
    replies.push(agent.hook('PermissionRequest', TOUCH))
    const [database, , permission] = await cards(3)
    await answer(database, 'SQLite')
    await agent.process.kill()
    expect(await agent.row()).toMatchObject({ state: 'dead', undelivered: 1 })
    expect((await card(permission)).status).toBe('dropped')
    for (const reply of await Promise.all(replies)) expect(reply.decision).toBeUndefined()
  })
})

describe('one question that arrives two ways is one card', () => {
  const ask = (agent) =>
    agent.call('ask', { question: 'Which database should the queue use?', options: ['Postgres', 'SQLite'] })

  test.for([
    ['asked again', ask],
    ['repeated in prose', (agent) => agent.ends('Which database should the queue use, Postgres or SQLite?')],
    ['pointed at in prose', (agent) => agent.ends('I have put it on the desk, and I am blocked until you choose.')],
    [
      'reported as a blocker',
      (agent) => agent.call('link.report', { state: 'blocked', text: 'Waiting on the choice of database' }),
    ],
  ])('%s', async ([, again]) => {
    const { agent, cards } = await oneAgent()
    const { id } = await ask(agent)
    await again(agent)
    expect(await cards(1)).toMatchObject([{ id }])
  })

  test('but another question in the same turn is not hidden', async () => {
    const { agent, cards } = await oneAgent()
    await ask(agent)
    await agent.ends('Separately: may I delete the exports folder?')
    expect((await cards(2))[1].kind).toBe('prose')
  })
})

test('different questions stay apart, and a blocker is not lost behind one', async () => {
  const { agent, cards } = await oneAgent()
  for (const options of [
    ['Postgres', 'SQLite'],
    ['React', 'Vue'],
  ])
    await agent.call('ask', { question: 'Which one?', options })
  await agent.call('link.report', { state: 'blocked', text: 'The production cache is down' })
  await cards(3)
})

test('two edits of one place are two cards', async () => {
  const { agent, cards, answer } = await oneAgent()
  const replies = ['2', '999'].map((new_string) =>
    agent.hook('PermissionRequest', {
      tool_name: 'Edit',
      tool_input: { file_path: '/srv/a', old_string: '1', new_string },
    }),
  )
  for (const card of await cards(2)) await answer(card, card.context.includes('999') ? 'deny' : 'allow')
  expect((await Promise.all(replies)).map(({ decision }) => decision.behavior)).toEqual(['allow', 'deny'])
})

test('dropping one question of a picker still sends the answers to the rest', async () => {
  const { agent, cards, answer, owner } = await oneAgent()
  const reply = agent.hook(
    'PermissionRequest',
    picker(question('Database?', ['Postgres', 'SQLite']), question('Port?', ['80', '81'])),
  )
  const [database, port] = await cards(2)
  await owner('drop', { id: port.id, note: 'you choose' })
  await answer(database, 'SQLite')
  expect((await reply).decision.updatedInput.answers).toEqual({
    'Database?': 'SQLite',
    'Port?': '(no answer: dropped by the owner: you choose)',
  })
})

test('a chosen option reaches its asker unredacted', async () => {
  const { agent, answer } = await oneAgent()
  const card = await agent.call('ask', { question: 'Which?', options: ['Set API_TOKEN=first', 'Set API_TOKEN=second'] })
  expect(JSON.stringify(card)).not.toContain('second')
  await answer(card, '2')
  expect(await agent.mail()).toContain('> Set API_TOKEN=second')
})

describe('a question in prose', () => {
  test("that is wider than the open one replaces it, and outlives a subagent's dialog", async () => {
    const { agent, cards, answer } = await oneAgent()
    await agent.ends('Should I delete the staging bucket?')
    await agent.mail()
    await agent.ends('Should I delete the staging bucket and the production database?')
    const reply = agent.hook('PermissionRequest', { ...TOUCH, agent_id: 'a1' })
    const [prose, permission] = await cards(2)
    expect(prose.question).toContain('production')
    await answer(permission, 'allow')
    await reply
  })

  test('gives way to the next ask, and is not asked again once dropped', async () => {
    const { agent, cards, card, owner } = await oneAgent()
    await agent.ends('Should I delete the staging bucket?')
    const [first] = await cards(1)
    await agent.mail()
    await agent.ends('Should I delete the production bucket?')
    const [second] = await cards(1)
    expect((await card(first)).reason).toBe('replaced by a newer question')
    await owner('drop', { id: second.id, note: 'not mine' })
    expect(await agent.mail()).toMatch(/That is no go[\s\S]*> not mine/)
    await agent.ends('Should I delete the production bucket?')
    await cards(0)
  })

  test('closes for a prompt only when the transcript says that the owner typed it', async () => {
    const transcript_path = join(scratch(), 'session.jsonl')
    const row = (content, kind) =>
      appendFileSync(transcript_path, `${JSON.stringify({ type: 'user', origin: { kind }, message: { content } })}\n`)
    const { agent, cards } = await oneAgent({ more: { transcript_path } })
    await agent.ends('Should I merge it?')
    row('from a peer', 'peer')
    await agent.types('from a peer')
    await cards(1)
    await agent.types('yes, merge')
    await cards(1)
    row('yes, merge', 'human')
    await cards(0)
  })

  test('is relayed with the exact answer, which is scrubbed once delivered', async () => {
    const { agent, cards, card, owner, paths } = await oneAgent()
    const secret = `sk-ant-${'x9'.repeat(20)}`
    await agent.ends('Which key should I use?')
    const [asked] = await cards(1)
    await owner('answer', { id: asked.id, text: `No. Use ${secret}` })
    expect(await agent.mail()).toContain(
      `> Which key should I use?\nThe owner's answer, given on the desk, comes with this note exactly as it was.\n> No. Use ${secret}`,
    )
    expect((await card(asked)).status).toBe('answered')
    await agent.ends('Done.')
    expect(await card(asked)).toMatchObject({ status: 'relayed', answer: 'No. Use [redacted]' })
    for (const file of [paths.database, `${paths.database}-wal`])
      expect(readFileSync(file, 'latin1')).not.toContain(secret)
  })

  test('is no card for a headless run, whose dialogs are not waited on', async () => {
    const { agent, cards } = await oneAgent({ attended: false })
    expect((await agent.hook('PermissionRequest', TOUCH)).decision).toBeUndefined()
    await agent.ends('Should I merge it?')
    await cards(0)
  })

  test('is found in a torn transcript, if it is under a day old', async () => {
    const { cards, core, session } = await openDesk()
    for (const age of [HOUR, 2 * DAY]) {
      const transcript_path = join(scratch(), 'session.jsonl')
      const ending = {
        type: 'assistant',
        timestamp: new Date(Date.now() - age),
        message: { content: [{ type: 'text', text: 'Should I merge it?' }] },
      }
      appendFileSync(
        transcript_path,
        `{"type":"user","message":{"content":"Fix the cart"}}\nnot json "type":"user"\n${JSON.stringify(ending)}\n{"type":"assistant","mess`,
      )
      const known = await session()
      await known.hook('Notification', { session_id: `found-${age}`, transcript_path }, { CLAUDE_PID: '' })
    }
    expect(await cards(1)).toMatchObject([{ question: 'Should I merge it?', task: 'Fix the cart' }])
    expect(core().db.all('SELECT quiet FROM cards')).toEqual([{ quiet: 1 }])
  })
})

test('a blocked report is a card until the session reports otherwise, and critical cards come first', async () => {
  const { agent, session, cards } = await oneAgent()
  await agent.call('link.report', { state: 'blocked', text: 'No access to the bucket' })
  await (await session()).call('ask', { question: 'Roll back?', critical: true })
  expect((await cards(2)).map(({ kind }) => kind)).toEqual(['ask', 'blocked'])
  await agent.call('link.report', { state: 'done', text: 'Got access' })
  await cards(1)
})

describe('a decision-desk session', () => {
  async function deskWith(...asks) {
    const desk = await oneAgent()
    const raised = []
    for (const input of asks) raised.push(await desk.agent.call('ask', { options: ['Yes', 'No'], ...input }))
    const clerk = await desk.session()
    /** Opens the picker, and has the owner pick what `pick` returns for each question. */
    async function asksOwner(pick) {
      const { questions } = (await clerk.hook('PreToolUse', DATABASE)).updatedInput
      await clerk.hook('PermissionRequest', picker(...questions))
      const answers = Object.fromEntries(questions.map((shown, place) => [shown.question, pick(shown, place)]))
      await clerk.hook('PostToolUse', { ...picker(...questions), tool_response: { answers } })
      return questions
    }
    return { ...desk, raised, clerk, asksOwner }
  }
  const five = ['a', 'b', 'c', 'd', 'e'].map((name) => ({ question: `Keep file ${name}?` }))

  test('claims four cards, a critical one alone, and gets its own claim back', async () => {
    const { clerk, session, raised, answer, passTime } = await deskWith(...five, {
      question: 'Roll back?',
      critical: true,
    })
    const ids = raised.map(({ id }) => id)
    expect(await clerk.call('cards.claim')).toEqual([ids[5]])
    await answer(raised[5], 'No')
    expect(await clerk.call('cards.claim')).toEqual(ids.slice(0, 4))
    passTime(14 * MINUTE)
    expect(await clerk.call('cards.claim')).toEqual(ids.slice(0, 4))
    expect(await clerk.call('cards.claim', { tray: 'merges' })).toEqual([])
    await expect((await session()).call('cards.claim')).rejects.toMatchObject({ kind: 'duplicate' })
  })

  test('answers, drops and takes own words from the result, and is rung for what is left', async () => {
    const { clerk, raised, card, asksOwner, cards } = await deskWith(...five)
    await clerk.call('cards.claim')
    const shown = await asksOwner((_, place) => ['Yes (Recommended)', 'No', 'Not mine', 'only on Friday'][place])
    expect(shown[0].options.map(({ label }) => label)).toEqual(['Yes (Recommended)', 'No'])
    const closed = await Promise.all(raised.slice(0, 4).map(card))
    expect(closed.map(({ answer, reason }) => answer ?? reason)).toEqual([
      'Yes',
      'No',
      'dropped by the owner: Not mine',
      'only on Friday',
    ])
    await cards(1)
    expect((await clerk.ends('Done.')).told).toContain('DECISION-DESK 1 card waiting')
    expect((await clerk.ends('I will not.')).told).toBe('')
  })

  test("cannot answer with a question of the model's own", async () => {
    const { clerk, cards, raised } = await deskWith(five[0])
    await clerk.call('cards.claim')
    await clerk.hook('PreToolUse', DATABASE)
    await clerk.hook('PostToolUse', {
      ...DATABASE,
      tool_response: { answers: { [`${raised[0].id} reworded`]: 'Yes' } },
    })
    await cards(1)
  })

  test('reaches any of sixteen options in two steps', async () => {
    const options = Array.from({ length: 16 }, (_, place) => `Size ${place}`)
    const { clerk, raised, card, asksOwner } = await deskWith({ question: 'Which size?', options })
    await clerk.call('cards.claim')
    await asksOwner(({ options }) => options[3].label)
    await asksOwner(({ options }) => options[2].label)
    expect((await card(raised[0])).answer).toBe('Size 14')
  })
})
