import { type IncomingMessage, request } from 'node:http'

export interface Sending {
  body?: string | Buffer
  headers?: Record<string, string>
  timeoutMs?: number
  /** The daemon has said that it is waiting for the owner. The time limit no longer applies. */
  onWaiting?(): void
}

/** Posts to the daemon's socket, and resolves when the reply begins. `node:http` loads 100 ms sooner than `fetch`. */
export const open = (socketPath: string, path: string, { body, headers, timeoutMs, onWaiting }: Sending = {}) =>
  new Promise<IncomingMessage>((resolve, reject) => {
    const outgoing = request({ socketPath, path, method: 'POST', headers, agent: false, timeout: timeoutMs }, resolve)
    outgoing.on('error', reject)
    outgoing.on('timeout', () =>
      outgoing.destroy(Object.assign(new Error('The daemon does not answer.'), { code: 'ETIMEDOUT' })),
    )
    outgoing.on('information', () => {
      outgoing.setTimeout(0)
      onWaiting?.()
    })
    outgoing.end(body)
  })

export const textOf = (response: IncomingMessage) =>
  new Promise<string>((resolve, reject) => {
    let text = ''
    response.setEncoding('utf8').on('data', (chunk) => {
      text += chunk
    })
    response.on('end', () => resolve(text)).on('error', reject)
  })

export async function post(socketPath: string, path: string, sending?: Sending) {
  const response = await open(socketPath, path, sending)
  return { status: response.statusCode ?? 0, text: await textOf(response) }
}

/** The running daemon, if there is one. */
export const ping = (socketPath: string): Promise<{ pid: number; build: string } | undefined> =>
  post(socketPath, '/ping', { timeoutMs: 2000 }).then(
    ({ text }) => JSON.parse(text),
    () => undefined,
  )
