import { expect, test } from 'vitest'
import { openDesk } from '../testing/desk.ts'
import { hostSays } from '../testing/host.ts'
import { gitIn, writeFiles } from '../testing/scratch.ts'
import { until } from '../testing/until.ts'

test('a working set has the branch, its commits, its pull request, what is held and what blocks', async () => {
  const { repo, owner, session } = await openDesk()
  const url = 'https://example.com/acme/shop/pull/214'
  gitIn(repo, 'remote', 'add', 'origin', 'https://example.com/acme/shop.git')
  gitIn(repo, 'switch', '-qc', 'coupons')
  writeFiles(repo, { 'coupons.js': 'export {}\n' })
  gitIn(repo, 'add', '.')
  gitIn(repo, 'commit', '-qm', 'Add coupons')
  hostSays({ headRefOid: gitIn(repo, 'rev-parse', 'HEAD'), url })
  const agent = await session()
  const set = async () => (await owner('collisions', {})).workingSets[0]
  await set()

  await agent.uses('Bash', { command: 'gh pr create --fill' })
  await agent.tries('npm publish')
  await agent.call('link.report', { state: 'blocked', text: 'The staging key is missing' })
  await until(async () => (await set()).worktrees[0]?.pullRequest)
  expect(await set()).toMatchObject({
    worktrees: [{ branch: 'coupons', committed: ['coupons.js'], pullRequest: url }],
    intends: [expect.stringMatching(/publish/i)],
    blockers: [expect.stringContaining('The staging key is missing')],
  })
})
