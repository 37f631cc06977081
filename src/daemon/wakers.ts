import type { Engine } from '../engines/engine.ts'
import type { SessionFacts } from '../sessions/events.ts'
import type { Wake } from '../sessions/mailbox.ts'
import { isLive } from '../sessions/registry.ts'
import type { Core } from './core.ts'
import type { Dispatch } from './dispatch.ts'

/** The long polls through which idle sessions are woken. A session has one; a newer poll retires the older. */
export function createWakers({ db, log, registry, mailbox }: Core, dispatch: Dispatch, engines: Engine[]) {
  const rungFor = new Map<number, number>()
  const current = new Map<number, symbol>()

  return async (facts: SessionFacts, entered: number[], signal: AbortSignal): Promise<Wake> => {
    const session = dispatch.observe({ type: 'session.seen', session: facts })
    if (!session?.attended) return { retire: true }
    const { key } = session
    const byPlugin = facts.route === 'plugin'
    const poll = Symbol()
    const replaces = current.has(key)
    current.set(key, poll)
    db.transaction(() => {
      const lost = byPlugin && mailbox.settlePrompt(session, entered)
      // From Esc until the owner types there, an engine may refuse a plugin's prompts. Its bell is then tried, once a mail.
      const latest = lost && mailbox.shouldRing(session) && mailbox.latest(session)
      if (latest && latest !== rungFor.get(key)) {
        rungFor.set(key, latest)
        engines.find(({ name }) => name === session.engine)?.ring?.(session)
      }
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

export type Wait = ReturnType<typeof createWakers>
