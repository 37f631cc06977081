import type { IncomingMessage, RequestListener, ServerResponse } from 'node:http'
import { ERROR_KINDS, messageOf, RostrumError } from '../base/errors.ts'
import { CREDENTIALS_HEADER, type Credentials, type Failure } from '../base/protocol.ts'
import { redact } from '../base/redact.ts'

export interface Exchange {
  request: IncomingMessage
  response: ServerResponse
  /** The path's segments. */
  path: string[]
  /** Aborts when the client hangs up. */
  signal: AbortSignal
}

/** Turns whatever `route` throws into a failure that the client can print. */
export const listener =
  (route: (exchange: Exchange) => Promise<void>): RequestListener =>
  async (request, response) => {
    const hangUp = new AbortController()
    response.on('close', () => response.writableEnded || hangUp.abort())
    const path = (request.url ?? '').replace(/\?.*/, '').split('/').slice(1)
    try {
      await route({ request, response, path, signal: hangUp.signal })
    } catch (error) {
      const known = error instanceof RostrumError
      if (!known) console.error(new Date().toISOString(), path.join('/'), redact(String((error as Error).stack)))
      const failure: Failure = {
        kind: known ? error.kind : 'failed',
        message: messageOf(error),
        hint: known ? error.hint : undefined,
      }
      request.resume()
      if (response.headersSent) response.destroy()
      else reply(response, failure, ERROR_KINDS[failure.kind].status)
    }
  }

export function reply(response: ServerResponse, body: unknown, status = 200): void {
  response.writeHead(status, { 'content-type': 'application/json' }).end(JSON.stringify(body ?? null))
}

export async function readJson(request: IncomingMessage, limit: number): Promise<unknown> {
  const tooLarge = () => new RostrumError('too_large', `The request is over the limit of ${limit / 2 ** 20} MB.`)
  if (Number(request.headers['content-length']) > limit) throw tooLarge()
  const body = await new Promise<Buffer>((resolve, reject) => {
    const chunks: Buffer[] = []
    let size = 0
    request.on('data', (chunk: Buffer) => {
      size += chunk.length
      if (size > limit) reject(tooLarge())
      else chunks.push(chunk)
    })
    request.on('end', () => resolve(Buffer.concat(chunks)))
    request.on('error', () => reject(new RostrumError('usage', 'The request was cut short.')))
  })
  return parsed(() => JSON.parse(new TextDecoder().decode(body)))
}

export const credentialsOf = (request: IncomingMessage): Credentials =>
  parsed(() => ({ ...JSON.parse(decodeURIComponent(String(request.headers[CREDENTIALS_HEADER] ?? '{}'))) }))

function parsed<T>(parse: () => T): T {
  try {
    return parse()
  } catch {
    throw new RostrumError('usage', 'The request is not JSON.')
  }
}
