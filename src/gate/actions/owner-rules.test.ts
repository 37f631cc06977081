import { expect, test } from 'vitest'
import { writeFiles } from '../../testing/scratch.ts'
import { makeShop, rules } from './fixtures/shop.ts'

const shop = makeShop()
writeFiles(shop.cwd, { 'package.json': JSON.stringify({ scripts: { preview: 'fly deploy -a preview' } }) })

test('a hold matches after unwrapping, and with more arguments', async () => {
  const settings = rules({ hold: ['make seed*', './bin/wipe'] })
  for (const command of ['timeout 5 make seed-prod', 'bash -c "make seed"', 'bin/wipe --all']) {
    expect(await shop.kinds(command, settings), command).toEqual(['custom'])
  }
  expect(await shop.kinds('echo make seed; make test; bin/wipers', settings)).toEqual([])
})

test('an allowance frees only the invocation that it matches', async () => {
  const settings = rules({ allow: ['kubectl * --context kind-*', 'git push origin main', 'bash *'] })
  expect(await shop.kinds('sudo kubectl apply -f x --context=kind-a; git push origin main', settings)).toEqual([])
  expect(await shop.kinds('kubectl apply -f x --context kind-a && kubectl apply -f x', settings)).toEqual(['deploy'])
  expect(await shop.kinds('git push origin main --force', settings)).toEqual(['force-push'])
  expect(await shop.kinds('bash -c "npm publish"', settings)).toEqual(['publish'])
})

test('allowing a script frees what it runs', async () => {
  expect(await shop.kinds('npm run preview')).toEqual(['deploy'])
  expect(await shop.kinds('npm run preview', rules({ allow: ['npm run preview'] }))).toEqual([])
})

test('the rules are those of the folder in which each command runs', async () => {
  const perRepository = { rules: (dir) => rules({ allow: dir === shop.cwd ? ['npm publish'] : [] }).rules }
  expect(await shop.kinds('npm publish', perRepository)).toEqual([])
  expect(await shop.kinds('cd ../sdk && npm publish', perRepository)).toEqual(['publish'])
})

test("a tool's target ignores spelling and secrets, and follows what selects its destination", async () => {
  const targetOf = async (command) => (await shop.classify(command))[0].target
  expect(await targetOf('npx flyctl deploy --app=shop --yes --access-token abc')).toBe('fly deploy --app shop')
  expect(await targetOf('AWS_PROFILE=prod cdk deploy')).not.toBe(await targetOf('AWS_PROFILE=dev cdk deploy'))
  expect(await targetOf('kubectl apply -f - <<< a')).not.toBe(await targetOf('kubectl apply -f - <<< b'))
})
