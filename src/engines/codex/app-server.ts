import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { statSync } from 'node:fs'
import { connect } from 'node:net'
import { createInterface } from 'node:readline'
import * as z from 'zod'
import { BUILD } from '../../base/build.ts'
import { SECOND } from '../../base/clock.ts'
import { realPath } from '../../base/files.ts'
import { which } from '../../base/which.ts'
import { maybe, record, text } from '../lenient.ts'
import { withoutSessionVariables } from '../variables.ts'
import { controlSocket } from './folder.ts'

const PATIENCE = 15 * SECOND
/** What streams while a turn runs, and would only keep the daemon busy. */
const UNWANTED = [
  ...['agentMessage/delta', 'plan/delta', 'commandExecution/outputDelta', 'fileChange/outputDelta'].map(
    (name) => `item/${name}`,
  ),
  ...['summaryTextDelta', 'summaryPartAdded', 'textDelta'].map((name) => `item/reasoning/${name}`),
  ...['item/fileChange/patchUpdated', 'turn/diff/updated', 'hook/started', 'hook/completed'],
  ...['thread/tokenUsage/updated', 'account/rateLimits/updated'],
]

const messageSchema = z.object({
  id: maybe(z.union([z.string(), z.number()])),
  method: text,
  params: record,
  result: record,
  error: maybe(z.object({ message: z.string().catch('an error') })),
})

export type Fields = Record<string, unknown>
export type RequestId = string | number
/** A notification or, with an id, a request of the server's. */
export interface Incoming {
  method: string
  params: Fields
  id?: RequestId
}

/** JSON-RPC with a Codex app-server. */
export interface AppServer {
  call(method: string, params?: object): Promise<Fields>
  reply(id: RequestId, result: object): void
  close(): void
  closed: Promise<void>
  onMessage?(message: Incoming): void
}

interface Wire {
  send(text: string): void
  listen(receive: (text: string) => void): void
  close(): void
  closed: Promise<void>
}

function messageIn(line: string) {
  try {
    return messageSchema.parse(JSON.parse(line))
  } catch {
    return undefined
  }
}

async function greet({ send, listen, close, closed }: Wire): Promise<AppServer> {
  const pending = new Map<RequestId, (error: string | undefined, result?: Fields) => void>()
  let calls = 0
  let gone = false
  const server: AppServer = {
    close,
    closed: closed.then(() => {
      gone = true
      for (const settle of pending.values()) settle('the connection closed')
    }),
    reply: (id, result) => send(JSON.stringify({ id, result })),
    call: (method, params) =>
      new Promise((resolve, reject) => {
        const id = ++calls
        const timer = setTimeout(() => settle('no answer came'), PATIENCE)
        function settle(error: string | undefined, result: Fields = {}): void {
          clearTimeout(timer)
          pending.delete(id)
          if (error === undefined) resolve(result)
          else reject(new Error(`Codex's ${method} failed: ${error}`))
        }
        pending.set(id, settle)
        if (gone) settle('the connection closed')
        else send(JSON.stringify({ id, method, params }))
      }),
  }
  listen((line) => {
    const message = messageIn(line)
    if (message?.method) server.onMessage?.({ ...message, method: message.method })
    else if (message?.id !== undefined) pending.get(message.id)?.(message.error?.message, message.result)
  })
  try {
    await server.call('initialize', {
      clientInfo: { name: 'rostrum', version: BUILD.split('+')[0] },
      capabilities: { experimentalApi: true, optOutNotificationMethods: UNWANTED },
    })
  } catch (error) {
    close()
    throw error
  }
  send(JSON.stringify({ method: 'initialized' }))
  return server
}

/** The shared app-server that Codex's windows use. Undefined when none is running; this never starts one. */
export async function joinShared(): Promise<AppServer | undefined> {
  const path = realPath(controlSocket())
  // The link outlives its server and points into /tmp, where anybody could put a socket.
  if (statSync(path, { throwIfNoEntry: false })?.uid !== process.getuid?.()) return undefined
  const socket = connect({ path })
  if (!(await once(socket, 'connect').catch(() => undefined))) return undefined
  socket.on('error', () => {})
  const { default: WebSocket } = await import('ws')
  const ws = new WebSocket('ws://localhost/', {
    createConnection: () => socket,
    perMessageDeflate: false,
    handshakeTimeout: PATIENCE,
  })
  const closed = new Promise<void>((resolve) => ws.on('error', () => {}).on('close', () => resolve()))
  await once(ws, 'open')
  return greet({
    send: (line) => ws.send(line),
    listen: (receive) => ws.on('message', (data) => receive(String(data))),
    close: () => ws.terminate(),
    closed,
  })
}

/** An app-server of our own, which ends when it is closed. It is started in `/`, so no project's config takes part. */
function startPrivate(program: string): Promise<AppServer> {
  const child = spawn(program, ['app-server'], {
    cwd: '/',
    env: withoutSessionVariables(process.env),
    stdio: ['pipe', 'pipe', 'ignore'],
  })
  child.stdin.on('error', () => {})
  return greet({
    send: (line) => child.stdin.write(`${line}\n`),
    listen: (receive) => createInterface({ input: child.stdout }).on('line', receive),
    close() {
      child.stdin.end()
      child.kill()
    },
    closed: new Promise((resolve) => child.on('error', () => resolve()).on('exit', () => resolve())),
  })
}

/** Does `work` with the shared app-server or, when none is running, with one of our own. */
export async function withAppServer<T>(work: (server: AppServer) => Promise<T>): Promise<T> {
  const program = which('codex')
  const server = (await joinShared()) ?? (program && (await startPrivate(program)))
  if (!server) throw new Error('codex is not on PATH')
  try {
    return await work(server)
  } finally {
    server.close()
    await server.closed
  }
}
