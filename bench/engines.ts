import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { driver as claude } from '../e2e/engines/claude.ts'
import { driver as codex } from '../e2e/engines/codex.ts'
import { driver as gemini } from '../e2e/engines/gemini.ts'
import { driver as grok } from '../e2e/engines/grok.ts'
import { driver as opencode } from '../e2e/engines/opencode.ts'
import { say } from '../e2e/harness/model.ts'
import { openWindow, prepare } from '../e2e/harness/windows.ts'
import { createWorld, TOOLS } from '../e2e/harness/world.ts'
import { pathsIn } from '../src/base/paths.ts'
import { createClient } from '../src/cli/client.ts'
import { ENGINES } from '../src/engines/index.ts'
import { until } from '../src/testing/until.ts'
import { median, repeated } from './figures.ts'

const ROUNDS = 8
const CALLS = 25

const SET_UPS = {
  bare() {},
  rostrum: (world) => world.up(),
  peer({ home }) {
    const command = `node ${TOOLS}/cc-safety-net/dist/bin/cc-safety-net.js hook --claude-code`
    const hooks = { PreToolUse: [{ matcher: 'Bash', hooks: [{ type: 'command', command }] }] }
    writeFileSync(join(home, '.claude/settings.json'), JSON.stringify({ hooks }))
  },
}

async function open(driver, setUp) {
  const world = await createWorld()
  await prepare(world, driver)
  await SET_UPS[setUp](world)
  return { world, window: await openWindow(world, driver), gaps: [] }
}

/** The gaps between model requests over a run of shell calls. `mkdir` may write, so each takes the guards' longer path. */
async function gapsIn({ window }, driver, round) {
  const times = []
  const step = (blocks) => (request) => times.push(request.at) && blocks
  await window.run(
    ...Array.from({ length: CALLS }, (_, call) => step(driver.shell(`mkdir -p out/${round}-${call}`))),
    step(say('Done.')),
  )
  await until(() => times.length > CALLS, { timeout: 120_000, every: 250, explain: window.screen })
  await sleep(500)
  return times.slice(2).map((at, place) => at - times[place + 1])
}

async function answerToRequest({ world, window }) {
  const { call } = createClient(pathsIn(join(world.home, '.rostrum')), {})
  return median(
    await repeated(7, async (round) => {
      await window.run(say(`Should I start on part ${round} now?`))
      const [{ id }] = await world.cards(1)
      await sleep(700)
      const start = performance.now()
      await call('answer', { id, text: `reply-${round}` })
      const { at } = await window.told(`reply-${round}`)
      await window.session({ state: 'idle', undelivered: 0 })
      return at - start
    }),
  )
}

/** Each engine has a window with Rostrum and one without, which take turns. Claude Code has a third, with the peer. */
export async function run(chosen) {
  const rows = []
  const drivers = [claude, codex, grok, gemini, opencode]
  const named = drivers.filter(({ engine }) => chosen.includes(engine))
  let peer
  for (const driver of named.length ? new Set([claude, ...named]) : drivers) {
    const { title, capabilities } = ENGINES.find(({ name }) => name === driver.engine)
    const sides = []
    for (const setUp of driver === claude ? ['bare', 'rostrum', 'peer'] : ['bare', 'rostrum'])
      sides.push(await open(driver, setUp))
    for (let round = 0; round < ROUNDS; round++)
      for (const side of round % 2 ? sides : sides.toReversed()) side.gaps.push(...(await gapsIn(side, driver, round)))
    const [bare, ours, theirs] = sides.map(({ gaps }) => median(gaps))
    peer ??= theirs - bare
    rows.push({
      measure: `Added to a shell call, ${title}`,
      value: ours - bare,
      unit: 'ms',
      baseline: `${bare.toFixed(1)} ms with no hook${theirs ? `; cc-safety-net adds ${peer.toFixed(1)} ms` : ''}`,
      target: `${(peer / (driver === claude ? 10 : 2)).toFixed(1)} ms`,
    })
    if (capabilities.wake === true)
      rows.push({
        measure: `Answer → model request, idle ${title}`,
        value: await answerToRequest(sides[1]),
        unit: 'ms',
        target: driver === claude ? '150 ms' : '250 ms',
      })
    for (const { world } of sides) await world.close()
  }
  return rows
}
