import { existsSync, rmSync } from 'node:fs'
import { dirname } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, RostrumError } from '../base/errors.ts'
import { pathsIn, withTilde } from '../base/paths.ts'
import { count } from '../base/text.ts'
import { which } from '../base/which.ts'
import { enginesFound } from '../engines/connections.ts'
import type { Engine, Site } from '../engines/engine.ts'
import { agentsIn } from '../engines/variables.ts'
import { openDesk } from './browser.ts'
import { type Client, createClient } from './client.ts'
import { atTerminal, confirm } from './confirm.ts'
import { ensureDaemon } from './launch.ts'
import { indent, paint, print } from './output.ts'

/** Returns whether the engine's config was changed. */
async function connect({ title, setup }: Engine, site: Site, consents: () => Promise<boolean>): Promise<boolean> {
  const changes = setup.plan(site)
  if (changes.length) {
    print('', `To connect ${title}, Rostrum will change:`, ...changes.map((change) => indent(change)))
    print(indent(`Backups go to ${withTilde(site.paths.backups)}, and rostrum uninstall undoes it.`))
    if (!(await consents())) {
      print(`${title} is not connected, and nothing was changed. To connect it, run: rostrum up --yes`)
      return false
    }
  }
  const { connected, notes } = await setup.connect(site)
  print(`${title} is ${connected ? 'connected' : 'not connected yet'}.`, ...notes.map((note) => indent(note)))
  return connected && changes.length > 0
}

/** Open windows take a moment to load what was installed. */
async function settledStatus(client: Client, patienceMs: number) {
  for (const end = Date.now() + patienceMs; ; await sleep(100)) {
    const status = await client.call('status', {})
    const live = status.sessions.filter(({ state }) => state !== 'ended' && state !== 'dead')
    const unreached = live.filter(({ connected }) => !connected).length
    if (!unreached || Date.now() >= end) return { ...status, live: live.length, unreached }
  }
}

export async function up(options: { yes?: boolean; open: boolean; note?: string }): Promise<void> {
  const paths = pathsIn()
  const client = createClient(paths)
  if (existsSync(paths.off) && agentsIn(process.env).length)
    throw new RostrumError(
      'refused',
      'The owner has switched Rostrum off.',
      'Only the owner switches it on, with rostrum up in a terminal of their own.',
    )
  rmSync(paths.off, { force: true })
  const site = { paths, app: await ensureDaemon(paths) }
  await client.call('up', {})
  const isOwner = (await client.call('status', {})).caller === 'owner'
  if (options.note !== undefined) await client.call('note', { note: options.note })

  const engines = enginesFound()
  if (!engines.length) print('No agent CLI was found on PATH. To see the desk at work without one, run: rostrum demo')
  let changed = false
  for (const engine of isOwner ? engines : []) {
    try {
      const consents = async () => Boolean(options.yes) || (atTerminal() && confirm(`Connect ${engine.title}?`))
      changed = (await connect(engine, site, consents)) || changed
    } catch (error) {
      print(
        `${engine.title} is not connected: ${messageOf(error)} ${(error instanceof RostrumError && error.hint) || ''}`,
      )
      process.exitCode = 1
    }
  }
  if (!isOwner && options.yes && engines.some(({ setup }) => setup.plan(site).length)) await client.call('connect', {})

  const { daemon, live, unreached, cards, problems } = await settledStatus(client, changed ? 4000 : 0)
  print(
    '',
    ...problems,
    `${count(live, 'session')} on the board${unreached ? ` (${unreached} not connected yet)` : ''}, ${count(cards, 'card')} waiting.`,
  )
  print(isOwner ? `The desk: ${paint('cyan', daemon.url)}` : 'The owner opens the desk with: rostrum open')
  if (!which('rostrum'))
    print(
      '',
      'To run rostrum yourself, add this to your shell profile:',
      `  export PATH="${withTilde(dirname(paths.launcher)).replace(/^~/, '$HOME')}:$PATH"`,
    )
  if (isOwner && options.open) await openDesk(client)
}
