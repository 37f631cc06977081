import { existsSync, readFileSync } from 'node:fs'
import type { IncomingMessage } from 'node:http'
import { BUILD } from '../base/build.ts'
import { codeOf, RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { type Paths, pathsIn } from '../base/paths.ts'
import { CREDENTIALS_HEADER, type Credentials, type Failure, OUTDATED } from '../base/protocol.ts'
import { open, textOf } from '../base/socket.ts'
import type { InputOf, OperationName, OutputOf } from '../daemon/operations.ts'
import { agentsIn } from '../engines/variables.ts'

const PATIENCE_MS = 15_000

/** The typed client of the daemon's operations. It restarts a daemon that has died, or that is older than itself. */
export function createClient(paths: Paths = pathsIn(), env = process.env, agents = agentsIn(env)) {
  function headers() {
    const token = !agents.length && existsSync(paths.token) ? readFileSync(paths.token, 'utf8').trim() : undefined
    const credentials: Credentials = { agents, token, pid: process.pid, cwd: process.cwd(), build: BUILD }
    return { [CREDENTIALS_HEADER]: encodeURIComponent(JSON.stringify(credentials)) }
  }

  async function reach(path: string, body: string, timeoutMs: number, mayStart = true): Promise<IncomingMessage> {
    const response = await open(paths.socket, path, { body, headers: headers(), timeoutMs }).catch((error) => {
      // Only a request that never arrived may be made again.
      if (mayStart && ['ENOENT', 'ECONNREFUSED'].includes(codeOf(error) ?? '')) return undefined
      throw new RostrumError('failed', `The daemon did not answer (${codeOf(error)}).`, 'Run: rostrum doctor')
    })
    if (response?.statusCode === 200) return response
    if (response && response.statusCode !== OUTDATED) {
      const { kind, message, hint }: Failure = JSON.parse(await textOf(response))
      throw new RostrumError(kind, message, hint)
    }
    response?.destroy()
    if (!mayStart) throw new RostrumError('failed', 'An older daemon keeps running.', 'Run: rostrum doctor')
    if (existsSync(paths.off) || !existsSync(paths.database))
      throw new RostrumError(
        'missing',
        `Rostrum is ${existsSync(paths.off) ? 'off' : 'not running'}.`,
        'Start it with: rostrum up',
      )
    await (await import('./launch.ts')).ensureDaemon(paths, env)
    return reach(path, body, timeoutMs, false)
  }

  return {
    async call<Name extends OperationName>(
      name: Name,
      input: InputOf<Name>,
      timeoutMs = PATIENCE_MS,
    ): Promise<OutputOf<Name>> {
      const body = JSON.stringify(input)
      if (Buffer.byteLength(body) > LIMITS.operationBytes)
        throw new RostrumError('too_large', 'The input is over the limit of 1 MB.')
      return JSON.parse(await textOf(await reach(`/op/${name}`, body, timeoutMs)))
    },
    events: () => reach('/events', '', 2 * PATIENCE_MS),
  }
}

export type Client = ReturnType<typeof createClient>

export const call: Client['call'] = (name, input, timeoutMs) => createClient().call(name, input, timeoutMs)
