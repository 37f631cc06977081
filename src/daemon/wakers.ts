import type { SessionEvent } from '../sessions/events.ts'
import type { Prompt } from '../sessions/mailbox.ts'
import { isLive } from '../sessions/registry.ts'
import type { Core } from './core.ts'
import type { Dispatch } from './dispatch.ts'

/** A prompt to enter, a bell to ring, an order to stop asking, or nothing yet. */
export type Wake = { prompt?: Prompt; ring?: true; retire?: true }

/** The long polls through which idle sessions are woken. A session has one; a newer poll retires the older. */
export function createWakers({ db, log, registry, mailbox }: Core, dispatch: Dispatch) {
  const current = new Map<number, symbol>()

  return async (event: SessionEvent, entered: number[], signal: AbortSignal): Promise<Wake> => {
    const session = dispatch.observe(event)
    if (!session?.attended) return { retire: true }
    const { key } = session
    const byPlugin = event.session.route === 'plugin'
    const poll = Symbol()
    const replaces = current.has(key)
    current.set(key, poll)
    db.transaction(() => {
      if (byPlugin) mailbox.settlePrompt(session, entered)
      if (replaces) log.appendMinor('session.listening', session.name, session)
    })

    function look(): Wake | undefined {
      const now = registry.get(key)
      if (current.get(key) !== poll || (!isLive(now) && !now.clearing)) return { retire: true }
      if (!byPlugin) return mailbox.shouldRing(now) ? { ring: true } : undefined
      const prompt = mailbox.takeForPrompt(now)
      return prompt && { prompt }
    }

    try {
      return (await log.until(() => db.transaction(look), signal, key)) ?? {}
    } finally {
      if (current.get(key) === poll) current.delete(key)
    }
  }
}
