import { SECOND } from '../base/clock.ts'
import { startWorker } from '../base/worker.ts'
import type { Engine } from '../engines/engine.ts'
import type { EventOf } from '../sessions/events.ts'
import { isLive } from '../sessions/registry.ts'
import type { Core } from './core.ts'
import type { Dispatch } from './dispatch.ts'
import type { Lifecycle } from './lifecycle.ts'

/** A registry flickers between two dialogs, and runs ahead of the hooks that explain a change. */
const SETTLE = 400
const POLL = 10 * SECOND

/** Finds sessions in the engines' own registries, which need no hook and no consent to read. */
export function createDiscovery(
  { db, log, clock, registry, asks }: Core,
  engines: Engine[],
  lifecycle: Lifecycle,
  dispatch: Dispatch,
) {
  /** Whatever a known session did after this, no daemon heard. */
  const lastHeard = log.lastAt()
  const caughtUp = new Set<number>()
  const applied = new Map<string, string>()
  const sources = engines.flatMap((engine) => engine.discover?.(() => worker.wake()) ?? [])

  /** Returns false if the event must wait until it has settled. */
  function apply(event: EventOf<'session.status'>): boolean {
    const { engine, id, pid } = event.session
    const known = registry.find(engine, id)
    const sameWindow = registry
      .live()
      .find((session) => session.engine === engine && session.pid === pid && session.key !== known?.key)
    const hooked = known?.connected || sameWindow?.connected
    if ((hooked || (!known && registry.isClearing(pid))) && Math.abs(clock() - event.at) < SETTLE) return false
    if (known && !isLive(known) && known.pid === pid) return true

    // With no hook to tell, a new id in a known window is all that shows of a `/clear`.
    if (sameWindow && !known) dispatch.observe({ type: 'session.start', source: 'clear', session: event.session })
    // The registry names the folder that the session began in; a hook knows where it is now.
    const session = dispatch.observe(
      known?.connected ? { ...event, session: { ...event.session, cwd: undefined } } : event,
    )
    if (known && session && !(session.connected && caughtUp.has(session.key)))
      db.transaction(() => {
        if (event.status === 'working' && !session.connected) asks.onOwnerTyped(session, event.at)
        if (event.status === 'waiting') registry.setState(session, 'waiting')
        lifecycle.catchUp(session, event, session.connected ? lastHeard : 0)
      })
    if (session) caughtUp.add(session.key)
    return true
  }

  function scan(): number {
    let delay = POLL
    const present = new Map<string, string>()
    for (const event of sources.flatMap((source) => source.list())) {
      const key = `${event.session.engine} ${event.session.id}`
      const stamp = JSON.stringify(event)
      if (applied.get(key) === stamp || apply(event)) present.set(key, stamp)
      else delay = SETTLE / 2
    }
    applied.clear()
    for (const [key, stamp] of present) applied.set(key, stamp)
    return delay
  }

  const worker = startWorker(scan)
  return {
    worker,
    scan,
    close() {
      for (const source of sources) source.close()
    },
  }
}
