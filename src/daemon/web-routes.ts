import { readFile } from 'node:fs/promises'
import { join } from 'node:path'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Log } from '../store/log.ts'
import type { Callers } from './callers.ts'
import { credentialsOf, type Exchange, readJson, reply } from './http.ts'
import { streamDesk } from './live.ts'
import type { Invoke } from './operations.ts'

const PAGE = new Map([
  ['', ['index.html', 'text/html']],
  ['app.js', ['app.js', 'text/javascript']],
  ['app.css', ['app.css', 'text/css']],
  ['icon.svg', ['icon.svg', 'image/svg+xml']],
])

const HEADERS = new Map([
  [
    'content-security-policy',
    "default-src 'self'; object-src 'none'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'",
  ],
  ['x-content-type-options', 'nosniff'],
  ['referrer-policy', 'no-referrer'],
  ['cache-control', 'no-store'],
])

interface Deps {
  log: Log
  callers: Callers
  invoke: Invoke
  /** The folder of the built page. */
  page: string
  beforeEach(): void
}

/** The loopback listener. Only the page's own files are served without the token, and no hook arrives here. */
export const webRoutes =
  ({ log, callers, invoke, page, beforeEach }: Deps) =>
  async (exchange: Exchange): Promise<void> => {
    const { request, response, path, signal } = exchange
    const { host = '', origin } = request.headers
    const port = request.socket.localPort
    response.setHeaders(HEADERS)
    if (
      ![`127.0.0.1:${port}`, `localhost:${port}`].includes(host) ||
      (origin !== undefined && origin !== `http://${host}`)
    )
      throw new RostrumError('refused', 'The desk answers only its own page.')

    const [file, type] = (request.method === 'GET' && PAGE.get(path.join('/'))) || []
    if (file) {
      const body = await readFile(join(page, file))
      response.writeHead(200, { 'content-type': `${type}; charset=utf-8` }).end(body)
      return
    }
    if (path[0] === 'ticket' && request.method === 'POST') return reply(response, callers.redeem(path[1] ?? ''))

    const caller = callers.identify({ token: String(credentialsOf(request).token) })
    beforeEach()
    if (path[0] === 'events') return streamDesk(exchange, log, invoke)
    if (path[0] !== 'op' || request.method !== 'POST')
      throw new RostrumError('missing', 'There is nothing at this path.')
    reply(response, await invoke(path[1] ?? '', await readJson(request, LIMITS.operationBytes), caller, signal))
  }
