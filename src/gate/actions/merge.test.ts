import { expect, test } from 'vitest'
import { writeFiles } from '../../testing/scratch.ts'
import { makeShop } from './fixtures/shop.ts'

const shop = makeShop()
const mergeOf = async (command) => (await shop.classify(command))[0]

test.each([
  'gh pr merge 214',
  'gh pr merge https://github.com/Acme/shop/pull/214',
  'gh api -X PUT repos/{owner}/{repo}/pulls/214/merge',
  'curl -XPUT https://api.github.com/repos/acme/shop/pulls/214/merge',
  'http PUT api.github.com/repos/acme/shop/pulls/214/merge',
])('%s is the merge of acme/shop#214', async (command) => {
  expect(await mergeOf(command)).toMatchObject({ kind: 'merge', target: 'acme/shop#214', unresolved: false })
})

test('repository, number and head are reported only when the call names them', async () => {
  expect((await mergeOf('gh pr merge --match-head-commit "$(git rev-parse HEAD)"')).merge).toMatchObject({
    repo: undefined,
    number: undefined,
    head: undefined,
  })
  for (const command of [
    'gh pr merge 7 -R acme/shop --match-head-commit=abc123',
    'glab mr merge 7 --repo acme/shop --sha abc123',
    'gh api -X PUT repos/acme/shop/pulls/7/merge -f sha=abc123',
    `curl -X PUT https://gitlab.com/api/v4/projects/acme%2Fshop/merge_requests/7/merge --json '{"sha": "abc123"}'`,
  ]) {
    expect((await mergeOf(command)).merge, command).toMatchObject({ repo: 'acme/shop', number: '7', head: 'abc123' })
  }
})

test('the pinned command is the same merge, quoted, with the same flags', async () => {
  const loose = await mergeOf(`gh pr merge -sd --admin -t "it's done; really"`)
  const pinned = loose.merge.pinned('acme/shop', '7', 'abc123')
  expect(pinned).toBe(
    `gh pr merge 7 --repo acme/shop --squash --delete-branch --admin -t 'it'\\''s done; really' --match-head-commit abc123`,
  )
  expect(await shop.classify(pinned)).toMatchObject([
    { flags: ['--admin', '--delete-branch'], merge: { head: 'abc123' } },
  ])
})

test('an API merge is pinned as a gh command with its method', async () => {
  const query =
    'mutation { mergePullRequest(input: {pullRequestId: "PR_1", mergeMethod: REBASE, expectedHeadOid: "abc"}) { x } }'
  const { merge } = await mergeOf(`gh api graphql -f query='${query}'`)
  expect(merge.head).toBe('abc')
  expect(merge.pinned('acme/shop', '7', 'abc')).toBe('gh pr merge 7 --repo acme/shop --rebase --match-head-commit abc')
})

test("a merge behind one of gh's saved aliases is held", async () => {
  writeFiles(shop.home, {
    '.config/gh/config.yml': "aliases:\n    co: pr checkout\n    land: 'pr merge $1 --squash'\n",
  })
  expect(await shop.classify('gh co 7; gh land 7')).toMatchObject([{ target: 'acme/shop#7' }])
})

test('a release is one action by gh and by the API', async () => {
  const targets = await shop.classify(
    'gh release create v1.0.0 -t One; gh api repos/acme/shop/releases -f tag_name=v1.0.0',
  )
  expect(targets.map(({ target }) => target)).toEqual(['acme/shop release v1.0.0'])
})
