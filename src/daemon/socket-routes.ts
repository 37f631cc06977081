import type { IncomingMessage } from 'node:http'
import * as z from 'zod'
import { BUILD, isNewer } from '../base/build.ts'
import { MINUTE } from '../base/clock.ts'
import { within } from '../base/deadline.ts'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { ASK_AGAIN, OUTDATED, variableHeader } from '../base/protocol.ts'
import type { Engine } from '../engines/engine.ts'
import { decodeHook } from '../engines/index.ts'
import type { Callers } from './callers.ts'
import type { Core } from './core.ts'
import type { Dispatch } from './dispatch.ts'
import { credentialsOf, type Exchange, readJson, reply } from './http.ts'
import { streamDesk } from './live.ts'
import type { Invoke } from './operations.ts'
import type { Wait } from './wakers.ts'

/** A mod's request may last ten minutes at most. */
const LONGEST_POLL = 5 * MINUTE

const enteredIds = z.object({ entered: z.array(z.number()) }).catch({ entered: [] })

interface Deps {
  core: Core
  engines: Engine[]
  dispatch: Dispatch
  callers: Callers
  invoke: Invoke
  wait: Wait
  beforeEach(): void
}

/** The unix socket: `/hook/ENGINE` and `/wait/ENGINE` for sessions, `/op/NAME` and `/events` for the CLI. */
export function socketRoutes({ core, engines, dispatch, callers, invoke, wait, beforeEach }: Deps) {
  async function decode(request: IncomingMessage, name?: string) {
    const named = engines.find((candidate) => candidate.name === name)
    if (!named) throw new RostrumError('missing', `There is no engine ${name}.`)
    const payload = await readJson(request, LIMITS.hookBytes)
    const variable = (key: string) => String(request.headers[variableHeader(key)] ?? '') || undefined
    return { payload, ...decodeHook(named, payload, variable, core.paths) }
  }

  async function hook({ request, response, path, signal }: Exchange): Promise<void> {
    const { engine, payload, event } = await decode(request, path[1])
    if (!event) return reply(response, {})
    if (event.type === 'ask.opened' && !event.answeredBy && event.session.route === 'hooks') response.writeProcessing()
    const { verdict, settle, ranOut } = await within(LONGEST_POLL, signal, async (until) => ({
      ...(await dispatch.handle(event, until)),
      ranOut: until.aborted,
    }))
    if (settle && signal.aborted) settle(false)
    else if (settle) response.on('close', () => settle(response.writableFinished))
    reply(response, engine.encode(verdict, payload) ?? {}, ranOut && !verdict.answer ? ASK_AGAIN : 200)
    engine.follow?.(event, dispatch.observe)
  }

  async function waitForMail({ request, response, path, signal }: Exchange): Promise<void> {
    const { payload, event } = await decode(request, path[1])
    if (!event) return reply(response, { retire: true })
    const wake = await within(LONGEST_POLL, signal, (until) =>
      wait(event.session, enteredIds.parse(payload).entered, until),
    )
    reply(response, wake, Object.keys(wake).length ? 200 : ASK_AGAIN)
  }

  return async (exchange: Exchange): Promise<void> => {
    const { request, response, path, signal } = exchange
    beforeEach()
    if (path[0] === 'hook') return hook(exchange)
    if (path[0] === 'wait') return waitForMail(exchange)
    if (path[0] === 'ping') return reply(response, { pid: process.pid, build: BUILD })

    const credentials = credentialsOf(request)
    if (credentials.build && isNewer(credentials.build, BUILD)) return reply(response, { pid: process.pid }, OUTDATED)
    // An MCP server lists its tools before it knows its session. The list is the same for everybody.
    if (path.join('/') === 'op/tools') return reply(response, await invoke('tools', {}, { role: 'owner' }, signal))
    const caller = callers.identify(credentials)
    if (path[0] === 'op')
      return reply(
        response,
        await invoke(path[1] ?? '', await readJson(request, LIMITS.operationBytes), caller, signal),
      )
    if (path[0] !== 'events') throw new RostrumError('missing', 'There is nothing at this path.')
    if (caller.role !== 'owner') throw new RostrumError('refused', 'Only the owner may open the desk.')
    return streamDesk(exchange, core.log, invoke)
  }
}
