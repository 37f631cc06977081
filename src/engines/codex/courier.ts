import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import { HOUR, SECOND } from '../../base/clock.ts'
import { within } from '../../base/deadline.ts'
import { messageOf } from '../../base/errors.ts'
import { tailOf } from '../../base/files.ts'
import type { Outcome, SessionFacts } from '../../sessions/events.ts'
import type { Prompt } from '../../sessions/mailbox.ts'
import type { Host } from '../engine.ts'
import type { AppServer } from './app-server.ts'
import { OUR_PROMPT, sizeOf } from './rollout.ts'

const LOOK_EVERY = 100
/** How long an idle thread may take to show what it was sent, before that counts as lost. */
const GRACE = 3 * SECOND

/** Adds Rostrum's own lines to a conversation, not as the user's. A running turn takes them at its next step. */
export async function inject(server: AppServer, threadId: string, text: string): Promise<string> {
  const id = `msg_${randomUUID()}`
  const items = [{ type: 'message', id, role: 'developer', content: [{ type: 'input_text', text }] }]
  await server.call('thread/inject_items', { threadId, items })
  return id
}

interface Deps {
  host: Host
  server: AppServer
  facts(): SessionFacts
  isIdle(): boolean
  /** Notices to go with the mail. */
  notices(): Promise<Outcome | undefined>
  onFailed(): void
  signal: AbortSignal
}

/** Takes a session's mail into its thread: it starts a turn, or joins the one that is running. */
export function createCourier({ host, server, facts, isIdle, notices, onFailed, signal }: Deps) {
  let words: string | undefined
  let running = false

  /** Codex accepts input that Esc may still throw away. It writes to the rollout only what entered the conversation. */
  async function enters(mark: string, rollout: string, from: number): Promise<boolean> {
    let read = from
    for (let idleFor = 0; idleFor < GRACE && !signal.aborted; idleFor = isIdle() ? idleFor + LOOK_EVERY : 0) {
      await sleep(LOOK_EVERY)
      const size = sizeOf(rollout) ?? read
      if (size > read && tailOf(rollout, size - read + 2 ** 16).includes(mark)) return true
      read = size
    }
    // Where Codex keeps no rollout, its word is all there is.
    return !signal.aborted && sizeOf(rollout) === undefined
  }

  async function deliver({ text, asOwner, context }: Prompt): Promise<boolean> {
    const { id: threadId, transcript = '' } = facts()
    const from = sizeOf(transcript) ?? 0
    const { verdict, settle } = (await notices()) ?? {}
    const lines = [verdict?.context, asOwner ? context : text].filter(Boolean).join('\n\n')
    const item = await inject(server, threadId, lines).catch((error) => {
      settle?.(false)
      throw error
    })
    settle?.(true)
    const clientUserMessageId = `${OUR_PROMPT}${randomUUID()}`
    words = asOwner ? text : undefined
    await server
      .call(
        'turn/start',
        asOwner ? { threadId, clientUserMessageId, input: [{ type: 'text', text }] } : { threadId, input: [] },
      )
      .catch((error) => {
        // A running turn refuses empty input, and has the injected lines already.
        if (asOwner || (isIdle() && !messageOf(error).includes('EmptyInput'))) throw error
      })
    return enters(asOwner ? clientUserMessageId : item, transcript, from)
  }

  async function rounds(): Promise<void> {
    for (let entered: number[] = []; !signal.aborted; ) {
      // Asking again also tells the daemon that an idle session is still there.
      const { prompt, retire } = await within(HOUR, signal, (until) => host.wait(facts(), entered, until))
      if (retire) return
      entered = []
      if (!prompt) continue
      if (await deliver(prompt).catch(() => false)) entered = prompt.ids
      else onFailed()
      words = undefined
    }
  }

  return {
    isOurs: (prompt: string) => prompt.trim() === words?.trim(),

    /** Does nothing while the courier is at work. */
    async run(): Promise<void> {
      if (running) return
      running = true
      await rounds().finally(() => {
        running = false
      })
    },
  }
}
