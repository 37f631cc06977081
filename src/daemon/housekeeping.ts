import { DAY, HOUR, SECOND } from '../base/clock.ts'
import type { Card } from '../cards/card.ts'
import type { Settings } from '../settings/schema.ts'
import type { Core } from './core.ts'
import type { Lifecycle } from './lifecycle.ts'

const KEEP = 30 * DAY

/** What must be noticed although no event announces it. */
export function createHousekeeping(core: Core, lifecycle: Lifecycle) {
  const { db, log, clock, settings, registry, links, mailbox, queue, reports, dialogs } = core
  let applied: Settings | undefined
  let reviewedAt = clock()
  let prunedAt = 0
  let stranded: Card[] = []

  function applySettings(): void {
    const current = settings.current()
    if (current === applied) return
    db.transaction(() => {
      registry.restamp().forEach(queue.restamp)
      links.rescope()
      log.appendMinor('daemon.settings', 'The settings were read')
    })
    applied = current
  }

  function buryDead(thorough?: boolean): void {
    for (const session of registry.live())
      if (registry.isGone(session, thorough)) db.transaction(() => lifecycle.stop(session, 'died'))
  }

  return {
    applySettings,
    buryDead,

    problems: () =>
      stranded.map(
        ({ id, session }) => `The answer to ${id} cannot reach ${registry.get(session).name}: give it in its window.`,
      ),

    /** The step for a worker to run. */
    step(): number {
      applySettings()
      buryDead(prunedAt === 0 || undefined)
      const now = clock()
      db.transaction(() => {
        mailbox.review(reviewedAt, now)
        core.rules.expire()
        core.freezes.expire()
        core.tracker.review()
      })
      reviewedAt = now
      stranded = db.transaction(() => dialogs.review())
      if (Math.abs(now - prunedAt) > HOUR) {
        prunedAt = now
        db.transaction(() => {
          for (const store of [log, mailbox, queue, reports]) store.prune(now - KEEP)
        })
      }
      return 2 * SECOND
    },
  }
}

export type Housekeeping = ReturnType<typeof createHousekeeping>
