import { existsSync } from 'node:fs'
import { RostrumError } from '../base/errors.ts'
import { writeWhole } from '../base/files.ts'
import { type Paths, pathsIn, withTilde } from '../base/paths.ts'
import { ping } from '../base/socket.ts'
import { disconnectEngines } from '../engines/connections.ts'
import { ENGINES } from '../engines/index.ts'
import { agentsIn } from '../engines/variables.ts'
import { call } from './client.ts'
import { atTerminal, confirm } from './confirm.ts'
import { awaitExit } from './launch.ts'
import { indent, print } from './output.ts'

/** Switching off must work for the owner even when no daemon can start. An agent's wish needs one, to become a card. */
const callerIsAgent = async (paths: Paths) =>
  agentsIn(process.env).length > 0 ||
  ((await ping(paths.socket)) !== undefined && (await call('status', {})).caller === 'agent')

async function stop(paths: Paths): Promise<void> {
  const running = await ping(paths.socket)
  if (running) {
    await call('off', {})
    await awaitExit(running.pid)
  } else if (existsSync(paths.home)) writeWhole(paths.off, '')
}

export async function off(): Promise<void> {
  const paths = pathsIn()
  if (await callerIsAgent(paths)) await call('off', {})
  await stop(paths)
  print('Rostrum is off, and its hooks do nothing. The data is kept. Start again with: rostrum up')
}

export async function uninstall({ yes }: { yes?: boolean }): Promise<void> {
  const paths = pathsIn()
  if (await callerIsAgent(paths)) await call('uninstall', {})
  const site = { paths, app: import.meta.dirname }
  const changes = ENGINES.flatMap(({ setup }) => setup.undoPlan(site))
  if (changes.length) {
    print('Rostrum will remove:', ...changes.map((change) => indent(change)))
    if (!yes && !(atTerminal() && (await confirm('Remove them?'))))
      throw new RostrumError('refused', 'Nothing was removed.', 'To remove them, run: rostrum uninstall --yes')
  }
  await disconnectEngines(site)
  await stop(paths)
  print(`Rostrum is off, and no engine's config holds anything of it. The data is kept in ${withTilde(paths.home)}.`)
}
