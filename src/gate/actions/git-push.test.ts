import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch, writeFiles } from '../../testing/scratch.ts'
import { makeShop, rules } from './fixtures/shop.ts'

const shop = makeShop()

test('every spelling of one push has one target', async () => {
  const spellings = ['origin HEAD:main', 'origin feature/x:refs/heads/main', 'git@github.com:acme/shop.git @:main']
  for (const spelling of spellings) {
    expect(await shop.classify(`git push ${spelling}`)).toMatchObject([
      {
        summary: 'push feature/x to origin/main',
        target: 'origin/main',
        dir: shop.cwd,
        unresolved: false,
        push: { remote: 'origin', source: 'feature/x', ref: 'refs/heads/main', lease: false, protected: true },
      },
    ])
  }
})

test('escalating flags are sorted and spelled one way, and force outranks a lease', async () => {
  const [forced] = await shop.classify('git push --no-verify --force-with-lease origin +feature/x')
  expect(forced).toMatchObject({ flags: ['--force', '--force-with-lease', '--no-verify'], push: { lease: false } })
  const [leased] = await shop.classify('git push --force-with-lease')
  expect(leased.push).toMatchObject({ lease: true, protected: false })
})

test.each([
  ['an inherited upstream', ['branch.feature/x.merge', 'refs/heads/main'], 'git push'],
  ['a configured refspec', ['remote.origin.push', 'HEAD:refs/heads/main'], 'git push'],
  [
    'a refspec that maps the branch',
    ['remote.origin.push', 'refs/heads/feature/x:refs/heads/main'],
    'git push origin feature/x',
  ],
  ['matching branches', ['push.default', 'matching'], 'git push'],
  ['an alias', ['alias.ship', 'push origin "HEAD:main"'], 'git -C . ship'],
  ['a shell alias', ['alias.ship', '!f() { git push origin "$1"; }; f'], 'git ship main'],
])('a push that reaches main through %s is held', async (_, setting, command) => {
  const own = makeShop()
  expect(await own.kinds(command)).toEqual([])
  own.git('config', ...setting)
  expect(await own.kinds(command)).toEqual(['push-default'])
})

test('push.default=current ignores the upstream', async () => {
  const own = makeShop()
  own.git('branch', '-u', 'origin/main')
  writeFiles(own.home, {
    '.gitconfig': '[includeIf "gitdir:~/code/"]\npath = work.inc\n',
    'work.inc': '[push]\ndefault = current # mine\n',
  })
  expect(await own.kinds('git push')).toEqual([])
})

test("the remote's default branch and the owner's patterns are protected beside main", async () => {
  const own = makeShop()
  own.git('symbolic-ref', 'refs/remotes/origin/HEAD', 'refs/remotes/origin/trunk')
  const settings = rules({ protectedBranches: ['release/*'] })
  for (const branch of ['trunk', 'main', 'release/2', '"release/$V"', '"$X"']) {
    expect(await own.kinds(`git push origin HEAD:${branch}`, settings), branch).toEqual(['push-default'])
  }
  expect(await own.kinds('git push origin "HEAD:fix/$N"', settings)).toEqual([])
})

test('a tag is recognised by the repository, also when packed', async () => {
  const own = makeShop()
  own.git('tag', 'nightly')
  own.git('pack-refs', '--all')
  expect(await own.classify('git push origin nightly')).toMatchObject([
    { kind: 'tag-push', push: { ref: 'refs/tags/nightly' } },
  ])
})

test('the branch is that of the worktree in which the push runs', async () => {
  const own = makeShop()
  own.git('worktree', 'add', '-q', '../shop-main', 'main')
  expect(await own.classify('cd ../shop-main && git push')).toMatchObject([{ dir: join(own.home, 'code/shop-main') }])
  expect(await own.kinds('(cd ../shop-main && git log); git push')).toEqual([])
})

test('the source is a revision that exists before the line runs', async () => {
  const sourceOf = async (command) => (await shop.classify(command))[0].push.source
  expect(await sourceOf('git switch main && git push')).toBe('main')
  expect(await sourceOf('git tag v2.0.0 && git push origin v2.0.0')).toBe('feature/x')
  expect(await sourceOf('git switch -c redo main && git push -f origin HEAD')).toBe('main')
})

test.each([
  ['git commit -m x && git push origin HEAD:main', true],
  ['git switch main && git pull && git push', true],
  ['git reset --hard HEAD~1 && git push -f', true],
  ['git commit -m x && git tag v2.0.0 && git push origin v2.0.0', true],
  ['npm version patch && npm publish', true],
  ['git switch main && fly deploy', true],
  ['git push && gh pr merge 1', true],
  ['git push origin main && git commit -m x', false],
  ['git commit -m x && git push origin main', false],
  ['git add -A && git fetch && git push origin HEAD:main', false],
  ['git -C ../other commit -m x && npm publish', false],
])('%s: afterCommit is %s', async (command, afterCommit) => {
  expect(await shop.classify(command)).toMatchObject([{ afterCommit }])
})

test('an unknown destination is held as unresolved', async () => {
  for (const command of [
    'git push origin "$X"',
    'cd "$REPO" && git push',
    'git checkout "$B" && git push',
    '$GIT push origin main',
  ]) {
    expect(await shop.classify(command), command).toMatchObject([{ kind: 'push-default', unresolved: true }])
  }
})

test('outside a repository only what the words say is held', async () => {
  for (const cwd of [scratch(), '/no/such/folder']) {
    expect(await shop.kinds('git push; git push -u origin HEAD; rm -rf dist', { cwd })).toEqual([])
    expect(await shop.kinds('git push origin main', { cwd })).toEqual(['push-default'])
  }
})

test('credentials in an address stay out of the action', async () => {
  expect(JSON.stringify(await shop.classify('git push https://me:hunter2@example.com/a.git main'))).not.toContain(
    'hunter2',
  )
})
