import { setTimeout as sleep } from 'node:timers/promises'
import { SECOND } from '../base/clock.ts'
import { within } from '../base/deadline.ts'
import type { Log } from '../store/log.ts'
import type { Exchange } from './http.ts'
import type { Invoke } from './operations.ts'

/** A desk that hears nothing for much longer than this knows that it has lost the daemon. */
const HEARTBEAT = 10 * SECOND

/** Streams the whole desk as server-sent events: once, then after every change. A slow reader skips to the latest. */
export async function streamDesk({ response, signal }: Exchange, log: Log, invoke: Invoke): Promise<void> {
  response.writeHead(200, { 'content-type': 'text/event-stream', 'cache-control': 'no-store' })
  response.write('retry: 500\n\n')
  let changed = true
  let sent = ''
  const unsubscribe = log.subscribe(() => {
    changed = true
  })
  try {
    while (!signal.aborted) {
      changed = false
      const started = performance.now()
      const desk = JSON.stringify(await invoke('desk', {}, { role: 'owner' }, signal))
      const cost = performance.now() - started
      const frame = desk === sent ? 'event: beat\ndata:\n\n' : `data: ${desk}\n\n`
      sent = desk
      await new Promise((written) => response.write(frame, written))
      // However busy the sessions are, a desk takes at most a tenth of the daemon's time.
      await sleep(Math.min(cost * 9, SECOND))
      await within(HEARTBEAT, signal, (until) => log.until(() => changed || undefined, until))
    }
  } finally {
    unsubscribe()
  }
}
