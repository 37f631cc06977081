import { expect, test } from 'vitest'
import { makeShop } from './fixtures/shop.ts'

const shop = makeShop()
const owners = { ownerOfPid: (pid: number) => ({ 10: 'self', 20: 'other' })[pid] ?? 'nobody' }

test("a kill by pid is held only for another session's process", async () => {
  expect(await shop.kinds('kill -9 10 30; kill "$pid"; kill -0 20; pkill -P 10', owners)).toEqual([])
  for (const command of ['kill 20', 'kill -s TERM 20', 'kill -TERM -- -20', 'P=20; kill $P']) {
    expect(await shop.classify(command, owners), command).toMatchObject([{ kind: 'kill', kill: { pids: [20] } }])
  }
})

test('a kill by pattern is one action however it is spelled', async () => {
  const line =
    'pkill -9 -f vite; kill $(pgrep -f vite); pgrep -f vite | xargs kill; ps aux | grep vite | grep -v grep | xargs kill'
  expect(await shop.classify(line)).toMatchObject([{ kill: { pids: [], pattern: 'vite', fullCommand: true } }])
})

test('a kill inside a container is free', async () => {
  expect(await shop.kinds('docker exec app pkill node')).toEqual([])
})
