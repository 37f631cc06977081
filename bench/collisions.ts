import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createWorld } from '../e2e/harness/world.ts'
import { pathsIn } from '../src/base/paths.ts'
import { post } from '../src/base/socket.ts'
import { createClient } from '../src/cli/client.ts'
import { gitIn, makeRepo } from '../src/testing/scratch.ts'
import { until } from '../src/testing/until.ts'
import { median, percentile, repeated, timed } from './figures.ts'

const WORKTREES = 20
const fileAt = (n) => `src/part${n % 40}/file${n}.js`

/** Through the running daemon's hook route and the CLI, where `scan` measures the scanner alone. */
export async function run() {
  const world = await createWorld()
  const repo = makeRepo(
    Object.fromEntries(Array.from({ length: 1000 }, (_, n) => [fileAt(n), `export const n = ${n}\n`])),
    join(world.home, 'big'),
  )
  await world.rostrum('up')
  const paths = pathsIn(join(world.home, '.rostrum'))
  const { call } = createClient(paths, {})
  const cwdOf = (n) => join(world.home, `tree${n}`)
  const hook = (n, hook_event_name, fields) =>
    post(paths.socket, '/hook/claude', {
      body: JSON.stringify({ session_id: `s${n}`, cwd: cwdOf(n), hook_event_name, ...fields }),
    })
  async function edit(n, file) {
    const tool = { tool_name: 'Write', tool_input: { file_path: join(cwdOf(n), file), content: `by ${n}\n` } }
    await hook(n, 'PreToolUse', tool)
    writeFileSync(tool.tool_input.file_path, tool.tool_input.content)
    await hook(n, 'PostToolUse', tool)
  }
  for (let n = 0; n < WORKTREES; n++) {
    gitIn(repo, 'worktree', 'add', '-q', cwdOf(n))
    await edit(n, fileAt(n))
  }
  await sleep(1500)
  await call('collisions', {})

  const known = await repeated(15, async (n) => {
    await sleep(300)
    return timed(async () => {
      await edit(n + 1, fileAt(n))
      await until(async () => (await call('log', { limit: 2 })).some(({ text }) => text.endsWith(fileAt(n))), {
        every: 5,
      })
    })
  })

  const read = { tool_name: 'Bash', tool_input: { command: 'ls src' } }
  const hookTimes = () => repeated(1000, () => sleep(2).then(() => timed(() => hook(0, 'PreToolUse', read))))
  await hookTimes()
  const quiet = await hookTimes()
  let scanning = true
  const scans = (async () => {
    while (scanning) await call('collisions', {})
  })()
  const busy = await hookTimes()
  scanning = false
  await scans
  const command = median(await repeated(5, () => timed(() => world.rostrum('collisions', '--json'))))
  await world.close()
  return [
    {
      measure: `Edit's hook → both sessions' notices queued, ${WORKTREES} worktrees of 1,000 files`,
      value: median(known),
      unit: 'ms',
      target: '200 ms',
    },
    { measure: '`rostrum collisions` on those, asking git about every worktree', value: command, unit: 'ms' },
    { measure: 'Hook round trip, median', value: median(quiet), unit: 'ms' },
    {
      measure: 'Hook round trip during unbroken full scans, p99',
      value: percentile(busy, 0.99),
      unit: 'ms',
      baseline: `${percentile(quiet, 0.99).toFixed(1)} ms with no scan`,
      target: 'unmoved',
    },
  ]
}
