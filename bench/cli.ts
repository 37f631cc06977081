import { spawnSync } from 'node:child_process'
import { join } from 'node:path'
import { createWorld, PROJECT } from '../e2e/harness/world.ts'
import { pathsIn } from '../src/base/paths.ts'
import { createClient } from '../src/cli/client.ts'
import { median, timed } from './figures.ts'

const ROUNDS = 25

/** Each command takes turns with `node -e 0`. */
export async function run() {
  const rows = []
  for (const size of [3, 200]) {
    const world = await createWorld()
    await world.rostrum('up')
    const ask = (id, question) =>
      createClient(pathsIn(join(world.home, '.rostrum')), { CLAUDE_CODE_SESSION_ID: id }).call('ask', {
        question,
        options: ['Yes', 'No'],
        context: 'Some context.\n'.repeat(20),
      })
    for (let n = 0; n < size; n++) await ask(`s${n}`, `Keep part ${n}?`)
    const node = (...args) => timed(() => spawnSync(process.execPath, args, { env: world.env, stdio: 'ignore' }))
    const times = { bare: [], status: [], cards: [], answer: [] }
    for (let round = 0; round < ROUNDS; round++) {
      const { id } = await ask('s0', `Round ${round}?`)
      times.bare.push(await node('-e', '0'))
      for (const args of [['status'], ['cards'], ['answer', id, '1']])
        times[args[0]].push(await node(join(PROJECT, 'dist/cli.cjs'), ...args))
    }
    const { bare, ...commands } = times
    for (const [name, values] of Object.entries(commands))
      rows.push({
        measure: `\`rostrum ${name}\` over \`node -e 0\`, ${size} sessions and cards`,
        value: median(values) - median(bare),
        unit: 'ms',
        baseline: `\`node -e 0\`: ${median(bare).toFixed(0)} ms`,
        target: '30 ms',
      })
    await world.close()
  }
  return rows
}
