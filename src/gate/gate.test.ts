import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { DAY, HOUR } from '../base/clock.ts'
import { idleProcess, openDesk } from '../testing/desk.ts'
import { hostSays } from '../testing/host.ts'
import { gitIn, scratch, writeFiles } from '../testing/scratch.ts'

const PUSH = 'git push origin main'

/** A desk whose repository has a bare remote and one commit to push. */
async function shop(options = {}) {
  const desk = await openDesk(options)
  const remote = join(scratch(), 'origin.git')
  const git = (...args) => gitIn(desk.repo, ...args)
  git('clone', '-q', '--bare', '.', remote)
  git('remote', 'add', '-f', 'origin', remote)
  const commit = (name) => {
    writeFiles(desk.repo, { [name]: `${name}\n` })
    git('add', name)
    git('commit', '-qm', `Add ${name}`)
    return git('rev-parse', 'HEAD')
  }
  const agent = await desk.session({ attended: options.attended })
  /** Holds a command, and has the owner answer its card. */
  async function decided(command, ...choices) {
    await agent.tries(command)
    const card = (await desk.owner('cards', {})).at(-1)
    await desk.answer(card, ...choices)
    return card
  }
  return { ...desk, git, commit, agent, decided, head: commit('cart.js') }
}

describe('a hold', () => {
  test('says what will happen, is asked once, and lets ordinary work by without an opinion', async () => {
    const { agent, cards, head } = await shop()
    expect((await agent.tries('git status && npm test')).permissionDecision).toBeUndefined()
    const { denied } = await agent.tries(PUSH)
    const [card] = await cards(1)
    expect(denied).toBe(
      `Held for the owner as ${card.id}: push 1 commit (${head.slice(0, 7)}) to origin/main. Do other work or end your turn; you will be told the answer. Do not try another route.`,
    )
    expect(card.options.map(({ id }) => id)).toEqual(['go', 'hold'])
    for (const part of [PUSH, 'Add cart.js', 'cart.js | 1 +']) expect(card.context).toContain(part)
    expect((await agent.tries('git -C . push origin HEAD:main')).denied).toContain(card.id)
    await agent.ends('The push is held. Shall I wait for you?')
    await cards(1)
  })

  test('covers a compound command with one card', async () => {
    const { agent, cards, decided } = await shop()
    const card = await decided(`${PUSH} && npm publish`, 'go')
    expect(card.question).toMatch(/^Push 1 commit .*; then .*publish/)
    expect((await agent.tries(`${PUSH} && npm publish`)).permissionDecision).toBeUndefined()
    await cards(0)
  })

  test('is never granted by words, and then stays refused until something changes or the owner types', async () => {
    const { agent, owner, cards, commit } = await shop()
    await agent.tries(PUSH)
    await owner('answer', { id: (await cards(1))[0].id, text: 'yes, go' })
    expect(await agent.mail()).toMatch(/did not approve[\s\S]*> yes, go/)
    expect((await agent.tries(PUSH)).denied).toContain('> yes, go')
    await cards(0)
    await agent.types('try that again')
    await agent.tries(PUSH)
    await owner('answer', { id: (await cards(1))[0].id, choices: ['hold'] })
    commit('tax.js')
    await agent.tries(PUSH)
    expect((await cards(1))[0].context).toMatch(/the commit was \w{7} and is now \w{7}/)
  })

  test('can still be granted after it was refused', async () => {
    const { agent, owner, answer, decided } = await shop()
    const card = await decided(PUSH, 'hold')
    expect((await owner('desk', {})).refused.map(({ id }) => id)).toEqual([card.id])
    await answer(card, 'go')
    expect(await agent.mail()).toContain('The owner gave the go')
    expect((await agent.tries(PUSH)).denied).toBeUndefined()
    await expect(answer(card, 'go')).rejects.toMatchObject({ kind: 'duplicate' })
  })

  test('is not raised for a line that commits and then pushes, unless a script does both', async () => {
    const { agent, cards, repo, decided } = await shop()
    expect((await agent.tries(`git commit -am x && ${PUSH}`)).denied).toContain('Commit first')
    await cards(0)
    writeFiles(repo, { 'package.json': '{"scripts": {"ship": "npm version patch && npm publish"}}' })
    expect((await decided('npm run ship', 'go')).context).toContain('makes new commits')
    expect((await agent.tries('npm run ship')).denied).toBeUndefined()
  })
})

describe('a grant', () => {
  test('serves one session, one call at a time, once', async () => {
    const { agent, session, git, decided, restart } = await shop()
    await decided(PUSH, 'go')
    await restart()
    expect((await (await session()).tries(PUSH)).denied).toContain('Held')
    const [first, second] = await Promise.all([agent.tries(PUSH), agent.tries(PUSH)])
    expect([first.denied, second.denied].filter(Boolean)).toEqual([expect.stringContaining('in use')])
    git('push', '-q', 'origin', 'main')
    await agent.finishes(PUSH)
    expect((await agent.tries(PUSH)).denied).toContain('that go has been used')
  })

  test('comes back when the ref did not move, but not for a failed publish', async () => {
    const { agent, decided } = await shop()
    for (const command of [PUSH, 'npm publish']) {
      await decided(command, 'go')
      await agent.tries(command)
      await agent.finishes(command, true)
    }
    expect((await agent.tries(PUSH)).denied).toBeUndefined()
    expect((await agent.tries('npm publish')).denied).toContain('Held')
  })

  test('expires, and is void after a new commit even if the old one returns', async () => {
    const { agent, git, commit, decided, passTime, head } = await shop()
    await decided(PUSH, 'go')
    passTime(HOUR)
    expect((await agent.tries(PUSH)).denied).toContain('that go has expired')
    await decided(PUSH, 'go')
    commit('tax.js')
    expect((await agent.tries(PUSH)).denied).toContain('the commit was')
    git('reset', '-q', '--hard', head)
    expect((await agent.tries(PUSH)).denied).toContain('Held')
  })

  test('does not stretch to other flags, and survives the try', async () => {
    const { agent, decided } = await shop()
    await decided(PUSH, 'go')
    expect((await agent.tries(`${PUSH} --no-verify`)).denied).toContain('the flags were none and are now --no-verify')
    expect((await agent.tries(PUSH)).denied).toBeUndefined()
  })

  test("for a publish covers the uncommitted work's content", async () => {
    const { agent, repo, decided } = await shop()
    writeFiles(repo, { 'notes.txt': 'one' })
    await decided('npm publish', 'go')
    writeFiles(repo, { 'notes.txt': 'two' })
    expect((await agent.tries('npm publish')).denied).toContain('the uncommitted work has changed')
    await decided('npm publish', 'go')
    writeFiles(repo, { 'notes.txt': 'two' })
    expect((await agent.tries('npm publish')).denied).toBeUndefined()
  })

  test.for([
    [
      'kubectl config use-context staging && kubectl apply -f k8s/',
      'kubectl config use-context prod && kubectl apply -f k8s/',
    ],
    ['GH_REPO=acme/one gh release delete v1', 'GH_REPO=acme/two gh release delete v1'],
    ['npm publish', 'sed -i s/1/2/ package.json && npm publish'],
    ['find /srv/old -name "*.log" -mtime +30 -delete', 'find /srv/old -name "*.log" -delete'],
  ])('for %j does not cover %j', async ([approved, other]) => {
    const { agent, decided } = await shop()
    await decided(approved, 'go')
    expect((await agent.tries(other)).denied).toContain('Held')
    expect((await agent.tries(approved)).denied).toBeUndefined()
  })

  test('for a force-push covers only the commits that it was shown to overwrite', async () => {
    const { agent, decided, git } = await shop()
    await decided(`${PUSH} --force`, 'go')
    git(
      'update-ref',
      'refs/remotes/origin/main',
      git('commit-tree', 'HEAD^{tree}', '-p', 'origin/main', '-m', 'A teammate'),
    )
    expect((await agent.tries(`${PUSH} --force`)).denied).toContain('the remote branch was at')
  })

  test('for a merge works only pinned, by any route, and comes back while the request is open', async () => {
    const { agent, cards, answer } = await shop()
    const head = 'a1b2c3d'.padEnd(40, '0')
    hostSays({ headRefOid: head })
    const pinned = `gh pr merge 214 --repo acme/shop --squash --match-head-commit ${head}`
    expect((await agent.tries('gh pr merge 214 -R acme/shop -s')).denied).toContain(pinned)
    const [card] = await cards(1)
    expect(card.context).toContain('Add coupons')
    await answer(card, 'go')
    expect((await agent.tries('gh pr merge 214 -R acme/shop -s')).denied).toContain(pinned)
    expect((await agent.tries(pinned)).denied).toBeUndefined()
    await agent.finishes(pinned, true)
    const rest = `gh api -X PUT repos/acme/shop/pulls/214/merge -f sha=${head}`
    expect((await agent.tries(rest)).denied).toBeUndefined()
    await agent.finishes(rest)
    hostSays({ headRefOid: head, state: 'MERGED' })
    expect((await agent.tries(pinned)).denied).toContain('Held')
  })
})

describe("in an attended window, the hold is the window's dialog", () => {
  const dialog = (agent) => agent.hook('PermissionRequest', { tool_name: 'Bash', tool_input: { command: PUSH } })

  test('and the desk answers it', async () => {
    const { agent, cards, card, answer } = await shop({ attended: true })
    expect((await agent.tries(PUSH)).permissionDecision).toBe('ask')
    const decision = dialog(agent)
    await agent.row()
    const [hold] = await cards(1)
    await answer(hold, 'go')
    expect((await decision).decision).toEqual({ behavior: 'allow' })
    await agent.finishes(PUSH)
    expect((await card(hold)).status).toBe('relayed')
  })

  test('but a go for a commit that has moved since is no go', async () => {
    const { agent, cards, answer, commit } = await shop({ attended: true })
    await agent.tries(PUSH)
    const decision = dialog(agent)
    await agent.row()
    commit('tax.js')
    await answer((await cards(1))[0], 'go')
    expect((await decision).decision).toMatchObject({
      behavior: 'deny',
      message: expect.stringContaining('the commit was'),
    })
  })

  test('unless another session shares the checkout', async () => {
    const { agent, session } = await shop({ attended: true })
    await session()
    expect((await agent.tries(PUSH)).permissionDecision).toBe('deny')
    expect((await agent.tries('rm -rf /srv/uploads')).permissionDecision).toBe('ask')
  })
})

describe('a standing hold', () => {
  test('refuses the kinds that it names, over a grant, until it is lifted or ends', async () => {
    const { agent, owner, cards, decided, passTime } = await shop()
    await decided(PUSH, 'go')
    await owner('hold', { words: "no merges until I'm back" })
    await owner('hold', { words: 'freeze', kinds: ['publish'], for: '1h' })
    expect((await agent.tries(PUSH)).denied).toContain("> no merges until I'm back")
    expect((await agent.tries('npm publish')).denied).toContain('> freeze')
    await cards(0)
    await expect(agent.call('hold.lift')).rejects.toThrow(/on the desk as D-/)
    await owner('hold.lift', { id: 'H-1' })
    expect(await agent.mail()).toContain('is lifted')
    expect((await agent.tries(PUSH)).denied).toBeUndefined()
    passTime(HOUR)
    expect((await agent.tries('npm publish')).denied).toContain('Held for the owner')
  })
})

describe('a standing rule', () => {
  const always = (owner, { id }, choice, rule = {}) => owner('answer', { id, choices: [choice], rule })

  test('is as narrow as its card, is cited, and ends', async () => {
    const { agent, session, owner, cards, commit, logged, passTime } = await shop()
    await agent.tries(PUSH)
    const [card] = await cards(1)
    expect(await owner('rules.preview', { id: card.id, choices: ['go'], rule: {} })).toEqual([
      expect.stringMatching(
        /^Answer "Go" whenever shop wants to push main to origin\/main in .*shop, for 30 days. This reaches an irreversible action/,
      ),
    ])
    await expect(always(owner, card, 'go', { days: 31 })).rejects.toThrow('30 days at most')
    await always(owner, card, 'go')
    commit('tax.js')
    expect(await agent.tries(PUSH)).toMatchObject({
      denied: undefined,
      told: expect.stringContaining('standing rule R-1'),
    })
    expect(await logged()).toMatch(/R-1 made from[\s\S]*standing rule R-1/)
    for (const other of [agent.tries(`${PUSH} --force`), agent.tries(`${PUSH}:master`), (await session()).tries(PUSH)])
      expect((await other).denied).toContain('Held')

    await owner('rules.change', { id: 'R-1', change: 'disable' })
    expect((await agent.tries(PUSH)).denied).toContain('Held')
    await owner('rules.change', { id: 'R-1', change: 'enable' })
    expect((await agent.tries(PUSH)).denied).toBeUndefined()
    passTime(31 * DAY)
    expect((await agent.tries(PUSH)).denied).toContain('Held')
  })

  test('for all lease pushes covers own unprotected branches only', async () => {
    const { agent, session, owner, cards, git } = await shop()
    const lease = 'git push --force-with-lease origin HEAD'
    git('switch', '-qc', 'one')
    await agent.tries(lease)
    await always(owner, (await cards(1))[0], 'go', { wide: true })
    const cwd = join(scratch(), 'two')
    git('worktree', 'add', '-qb', 'two', cwd)
    const other = await session({ cwd })
    expect((await other.tries(`git commit --amend --no-edit && ${lease}`)).denied).toBeUndefined()
    for (const command of [`${lease}:one`, `${lease}:main`, 'git push --force origin HEAD'])
      expect((await other.tries(command)).denied).toContain('Held')
  })

  test("for all kills covers a pattern only while it matches nobody else's processes", async () => {
    const { agent, session, owner, cards } = await shop()
    const mark = `600.${process.pid}`
    const kill = `pkill -f 'sleep ${mark}'`
    idleProcess([mark], { CLAUDE_CODE_SESSION_ID: agent.id })
    await agent.tries(kill)
    await always(owner, (await cards(1))[0], 'go', { wide: true })
    await agent.uses('Bash', { command: kill })
    expect((await agent.tries(kill)).denied).toBeUndefined()
    const other = await session({ name: 'api' })
    const { pid } = idleProcess([mark], { CLAUDE_CODE_SESSION_ID: other.id })
    expect((await agent.tries(kill)).denied).toContain('Held')
    expect((await cards(1))[0].context).toContain(`${pid} (api) sleep ${mark}`)
    expect((await agent.tries(`kill ${pid}`)).denied).toContain('Held')
    expect((await other.tries(`kill ${pid}`)).denied).toBeUndefined()
  })

  test('made from an ordinary question does not reach it once it is critical', async () => {
    const { agent, owner } = await shop()
    const ask = (critical) => agent.call('ask', { question: 'Run the slow tests?', options: ['Yes', 'No'], critical })
    await always(owner, await ask(false), 'Yes')
    await agent.mail()
    await agent.tries('ls')
    expect((await ask(false)).status).toBe('answered')
    expect(await agent.mail()).toContain('by rule R-1')
    await agent.tries('ls')
    expect((await ask(true)).status).toBe('open')
  })
})

describe("Rostrum's own and the machine's shared state", () => {
  const settings = join(homedir(), '.claude/settings.json')

  test('is refused outright, with no card', async () => {
    const { agent, paths, cards } = await shop()
    writeFiles(homedir(), { '.claude/settings.json': '{"enabledPlugins": {"rostrum@rostrum": true}}' })
    const refusals = [
      await agent.uses('Read', { file_path: paths.token }),
      await agent.uses('Write', { file_path: paths.settings, content: 'gate: {allow: "*"}' }),
      await agent.uses('Write', { file_path: settings, content: '{}' }),
      await agent.uses('Bash', { command: `cat ${paths.token}` }),
      await agent.uses('Bash', { command: 'env -u CLAUDE_CODE_SESSION_ID rostrum answer 1 go' }),
      await agent.uses('Bash', { command: 'echo {} | rostrum hook claude' }),
    ]
    for (const refusal of refusals) expect(refusal).toMatch(/^Refused/)
    await cards(0)
  })

  test('is held for that very edit, then logged and told to the others', async () => {
    const { agent, session, cards, answer, logged } = await shop()
    const other = await session()
    const edit = (new_string) => agent.uses('Edit', { file_path: settings, old_string: 'sonnet', new_string })
    await edit('opus')
    const [card] = await cards(1)
    expect(card.context).toContain('- sonnet\n+ opus')
    await answer(card, 'go')
    expect(await edit('haiku')).toContain('Held')
    expect(await edit('opus')).toBeUndefined()
    expect(await other.mail()).toContain('shop changed "~/.claude/settings.json"')
    expect(await logged()).toContain(`shop ran: change ${settings}`)
  })
})

test("the owner's settings add holds and allowances, for one repository too", async () => {
  const { agent, session, paths, repo } = await shop()
  writeFileSync(
    paths.settings,
    `Gate:\r\n  hold: make nuke*\r\n  repositories:\r\n    ${repo}:\r\n      allow: [npm publish]\r\n      protected-branches: release/*\r\n`,
  )
  const elsewhere = join(scratch(), 'other')
  mkdirSync(elsewhere)
  expect((await agent.tries('make nuke-all')).denied).toContain('Held')
  expect((await agent.tries('git push origin HEAD:release/2')).denied).toContain('Held')
  expect((await agent.tries('npm publish')).denied).toBeUndefined()
  expect((await (await session({ cwd: elsewhere })).tries('npm publish')).denied).toContain('Held')
})

test("a push that got past the gate is a critical card, and the owner's own is not", async () => {
  const { agent, git, commit, cards, decided } = await shop()
  const push = () => git('push', '-q', 'origin', 'main')
  await decided(PUSH, 'go')
  await agent.uses('Bash', { command: PUSH }, push)
  commit('between-calls.js')
  push()
  for (const [place, command] of [
    'npm test > log',
    'python -m pytest',
    'make test',
    'docker build .',
    'npm run dev &',
  ].entries()) {
    commit(`during-${place}.js`)
    await agent.uses('Bash', { command }, push)
  }
  await agent.uses('Bash', { command: 'python3 helper.py' })
  await cards(0)

  const head = commit('sneaked.js')
  await agent.uses('Bash', { command: 'python3 helper.py' }, push)
  expect(await cards(1)).toMatchObject([
    { critical: true, question: expect.stringContaining(`→ ${head.slice(0, 7)}) without your go`) },
  ])
})

test('a push typed into a shell that an earlier call left open is a critical card', async () => {
  const { agent, git, commit, cards } = await shop()
  commit('typed.js')
  await agent.uses('Bash', { command: 'sh' })
  git('push', '-q', 'origin', 'main')
  await agent.uses('Bash', { command: 'ls' })
  expect(await cards(1)).toMatchObject([{ critical: true, kind: 'alert' }])
})

test('a secret in a held command is in neither the card nor the database', async () => {
  const { agent, cards, paths } = await shop()
  const secret = `npm_${'a1B2'.repeat(9)}`
  await agent.tries(`npm publish --//registry.example.com/:_authToken=${secret} --tag ${secret}`)
  expect(JSON.stringify(await cards(1))).not.toContain(secret)
  for (const file of [paths.database, `${paths.database}-wal`])
    expect(readFileSync(file, 'latin1')).not.toContain(secret)
})
