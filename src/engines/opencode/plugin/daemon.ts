import { existsSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../../../base/errors.ts'
import { ASK_AGAIN } from '../../../base/protocol.ts'
import { run } from '../../../base/run.ts'
import { post } from '../../../base/socket.ts'
import type { Prompt, Wake } from '../../../sessions/mailbox.ts'
import type { Fields, Places, Reply } from './api.ts'

const PATIENCE_MS = 2000
const LEAST_PATIENCE_MS = 250
const RESTART_PATIENCE_MS = 10_000
const LONG_POLL_MS = 360_000
/** The daemon needs the whole of these, but only the start of a file. */
const WHOLE = ['command', 'patchText', 'text', 'question', 'label']
const LONGEST_TEXT = 100_000

const bodyOf = (payload: Fields) =>
  JSON.stringify(payload, (key, value) =>
    typeof value === 'string' && !WHOLE.includes(key) ? value.slice(0, LONGEST_TEXT) : value,
  )

/** Never keeps a headless run from exiting. */
const pause = (ms: number) => sleep(ms, undefined, { ref: false })

export type Daemon = ReturnType<typeof daemonAt>

/** OpenCode gives a plugin all the time it wants, so every limit is set here. Nothing rejects. */
export function daemonAt({ home, socket, off, launcher }: Places) {
  /** Events leave in order, whether or not anything waits for their reply. */
  let lastSent: Promise<unknown> = Promise.resolve()
  let hung = false

  const isOn = () => !existsSync(off) && existsSync(launcher)

  /** Has the CLI restart the daemon or, failing that, decide alone. */
  async function withoutDaemon(input: string, ...flags: string[]): Promise<string> {
    if (!isOn()) return ''
    const env = { ...process.env, ROSTRUM_HOME: home }
    return (await run(launcher, ['hook', 'opencode', ...flags], { input, env, timeoutMs: RESTART_PATIENCE_MS })).stdout
  }

  async function deliver(payload: Fields, earlier: Promise<unknown>): Promise<string> {
    const body = bodyOf(payload)
    const deadline = Date.now() + PATIENCE_MS
    await Promise.race([earlier, pause(PATIENCE_MS)])
    try {
      const timeoutMs = Math.max(deadline - Date.now(), LEAST_PATIENCE_MS)
      const { status, text } = await post(socket, '/hook/opencode', { body, timeoutMs })
      hung = false
      if (status === 200) return text
    } catch (error) {
      hung = codeOf(error) === 'ETIMEDOUT'
    }
    if (!hung) return withoutDaemon(body)
    return payload.event === 'tool.before' ? withoutDaemon(body, '--timed-out') : ''
  }

  function send(payload: Fields): Promise<Reply> {
    const sending = deliver(payload, lastSent)
      .then((text): Reply => JSON.parse(text || '{}') ?? {})
      .catch(() => ({}))
    lastSent = sending
    return sending
  }

  /** Asks until the daemon has something to say, through any restart, for as long as `wanted` holds. */
  async function poll<Result>(path: string, payload: Fields, wanted: () => boolean): Promise<Result | undefined> {
    await lastSent
    for (let failures = 0; wanted(); ) {
      try {
        const { status, text } = await post(socket, path, { body: bodyOf(payload), timeoutMs: LONG_POLL_MS })
        if (status !== ASK_AGAIN) return status === 200 ? JSON.parse(text) : undefined
        failures = 0
      } catch {
        // Every window loses the daemon at once. With the pause spread out, one of them restarts it for all.
        if (failures++ % 10 === 1) await withoutDaemon('{}')
        await pause(Math.min(failures, 3) * (150 + Math.random() * 500))
      }
    }
    return undefined
  }

  return {
    send,
    isOn,

    /** Text for the model. A daemon that has stopped answering is told, but not waited for. */
    async contextFor(payload: Fields): Promise<string | undefined> {
      if (!hung) return (await send(payload)).context
      void send({ ...payload, mute: true })
      return undefined
    },

    ownersAnswer: async (payload: Fields, isOpen: () => boolean) =>
      (await poll<Reply>('/hook/opencode', payload, isOpen))?.answer,

    /** Undefined when there is to be no more. */
    mail: async (payload: Fields, isOpen: () => boolean): Promise<Prompt | undefined> =>
      (await poll<Wake>('/wait/opencode', payload, isOpen))?.prompt,

    flush: () => Promise.race([lastSent, pause(PATIENCE_MS)]),
  }
}
