import { statSync } from 'node:fs'
import { messageOf } from '../base/errors.ts'
import { pathsIn, withTilde } from '../base/paths.ts'
import { CREDENTIALS_HEADER } from '../base/protocol.ts'
import { run } from '../base/run.ts'
import { count, oneLine } from '../base/text.ts'
import { which } from '../base/which.ts'
import { enginesFound } from '../engines/connections.ts'
import type { Check } from '../engines/engine.ts'
import { createClient } from './client.ts'

/** Tries each link of the chain by using it, in the order in which they depend on each other. */
export async function examine(): Promise<Check[]> {
  const paths = pathsIn()
  const client = createClient(paths)
  const checks: Check[] = []

  /** `attempt` returns what it found, or throws what is wrong. */
  async function check(name: string, mend: string, attempt: () => Promise<string>): Promise<boolean> {
    const result = await attempt().then(
      (detail) => ({ name, ok: true, detail }),
      (error) => ({ name, ok: false, detail: messageOf(error), mend }),
    )
    checks.push(result)
    return result.ok
  }

  async function outputOf(program: string, ...args: string[]): Promise<string> {
    const { code, stdout, stderr } = await run(program, args)
    if (code !== 0) throw new Error(oneLine(stderr))
    return oneLine(stdout)
  }

  await check('git', 'Install git.', () => outputOf('git', '--version'))
  const running = await check('daemon', `Run rostrum up. If it fails, read ${withTilde(paths.log)}`, async () => {
    const { pid, build } = (await client.call('status', {})).daemon
    return `pid ${pid}, version ${build.split('+')[0]}, answers on its socket`
  })
  if (!running) return checks
  const { daemon, caller, sessions, problems } = await client.call('status', {})

  await check('state', `Run: chmod 700 ${withTilde(paths.home)}`, async () => {
    if (statSync(paths.home).mode & 0o077) throw new Error(`${withTilde(paths.home)} is open to other users`)
    return `${withTilde(paths.home)} is private`
  })
  await check(
    'launcher',
    'Run: rostrum up',
    async () => `hooks run version ${await outputOf(paths.launcher, '--version')} through ${withTilde(paths.launcher)}`,
  )
  if (caller === 'owner')
    await check('web desk', 'Run rostrum off, then rostrum up.', async () => {
      const { origin, hash } = new URL(daemon.url)
      const headers = {
        [CREDENTIALS_HEADER]: encodeURIComponent(JSON.stringify({ token: hash.replace('#token=', '') })),
      }
      const replies = await Promise.all([
        fetch(`${origin}/app.js`),
        fetch(`${origin}/op/desk`, { method: 'POST', body: '{}', headers }),
      ])
      if (!replies.every(({ ok }) => ok)) throw new Error(`${origin} refuses its own page`)
      return `${origin} serves the page and takes the token`
    })
  for (const detail of problems)
    checks.push({ name: 'problem', ok: false, detail, mend: 'Mend what it names; the daemon notices by itself.' })

  await check('collisions', 'Until that is mended, those worktrees are left out of the comparison.', async () => {
    const { problems, workingSets } = await client.call('collisions', {}, 120_000)
    if (problems.length) throw new Error(problems.join(' '))
    return `${count(new Set(workingSets.flatMap(({ worktrees }) => worktrees.map(({ root }) => root))).size, 'worktree')} scanned`
  })

  const engines = enginesFound()
  if (!engines.length)
    checks.push({ name: 'engines', ok: false, detail: 'none is on PATH', mend: 'Install one, or try: rostrum demo' })
  const site = { paths, app: import.meta.dirname }
  for (const { name, setup, capabilities } of engines) {
    for (const found of await setup.check(site))
      checks.push({ ...found, name: `${name} ${found.name}`, mend: found.ok ? undefined : found.mend })
    const limits = new Set(Object.values(capabilities).filter((instead) => instead !== true))
    if (limits.size) checks.push({ name: `${name} limits`, ok: true, detail: [...limits].join('; ') })
  }

  const live = sessions.filter(({ state }) => state !== 'ended' && state !== 'dead')
  await check('sessions', 'Run rostrum up. A session that stays out of reach needs a restart.', async () => {
    const unreached = live.filter(({ connected, stuck }) => !connected || stuck)
    if (unreached.length)
      throw new Error(
        unreached
          .map(({ name, connected }) => `${name} ${connected ? 'has stuck mail' : 'is not connected'}`)
          .join(', '),
      )
    return `${count(live.length, 'session')}, all within reach`
  })
  const notifier = process.platform === 'darwin' ? 'osascript' : 'notify-send'
  checks.push({
    name: 'notifications',
    ok: true,
    detail: which(notifier) ? `through ${notifier}` : `none, as ${notifier} is not on PATH`,
  })
  return checks
}
