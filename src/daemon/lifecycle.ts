import { DAY } from '../base/clock.ts'
import { isRunning } from '../base/processes.ts'
import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'
import type { Engine } from '../engines/engine.ts'
import type { SessionEvent } from '../sessions/events.ts'
import { isLive, type Session } from '../sessions/registry.ts'
import { taskAfter } from '../sessions/task.ts'
import { brief } from './briefing.ts'
import type { Core } from './core.ts'
import type { Guards } from './guards.ts'

export type Lifecycle = ReturnType<typeof createLifecycle>

/** How sessions come, go and come back, across the features that each has a part in it. */
export function createLifecycle(core: Core, engines: Engine[], guards: Guards) {
  const { registry, links, mailbox, dialogs, asks, claims, log, clock } = core

  /** An ask that was open before Rostrum could hear of it is in the transcript. Only what came after `since` is news. */
  function catchUp(session: Session, event: SessionEvent, since = 0): void {
    const {
      prompts = [],
      typedAt,
      open,
    } = engines.find(({ name }) => name === session.engine)?.history?.(session) ?? {}
    registry.update(session, { task: prompts.reduceRight(taskAfter, session.task) })
    if (typedAt && typedAt > since) asks.onOwnerTyped(session, typedAt)
    const passive = event.type === 'session.seen' || event.type === 'session.status'
    if (!open || !passive || !session.attended || open.at < Math.max(since, clock() - DAY)) return
    const status = event.type === 'session.status' ? event.status : undefined
    if (open.kind === 'ending') {
      registry.update(session, { lastWords: oneLine(redact(open.text), 300) })
      if (status !== 'working') asks.onEnding(session, open.text, open.at)
    } else if (status === 'waiting' || (status === undefined && open.dialog.kind !== 'permission')) {
      dialogs.found(session, open.call, open.dialog, open.at)
    }
  }

  function revive(session: Session): void {
    registry.update(session, { clearing: 0, paused: 0, seenAt: clock() })
    registry.setState(session, 'idle')
    links.gather(session)
    log.append('session.resumed', `${session.name} is back`, session)
    if (!session.cutOff) return
    registry.update(session, { cutOff: 0 })
    const text = 'You were cut off in the middle of your work. Check what your last tool call left behind, then resume.'
    mailbox.post(session, { kind: 'message', topic: 'resume', text })
  }

  function stop(session: Session, how: 'clear' | 'left' | 'other' | 'died'): void {
    if (!isLive(session)) return
    const midTurn = session.state !== 'idle' && how !== 'clear'
    registry.update(session, { cutOff: midTurn ? 1 : 0, clearing: how === 'clear' ? 1 : 0 })
    registry.setState(session, how === 'died' ? 'dead' : 'ended')
    dialogs.onGone(session)
    guards.afterTurn(session)
    if (how !== 'clear') core.tracker.gone(session)
    claims.onTurnEnd(session, clock())
    mailbox.requeue(session)
    if (how === 'clear') asks.onCleared(session)
    if (how === 'left') asks.onOwnerTyped(session, clock())
    if (how !== 'clear')
      log.append(
        `session.${session.state}`,
        `${session.name} ${how === 'died' ? 'died' : 'ended'}${midTurn ? ' in the middle of a turn' : ''}`,
        session,
      )
  }

  return {
    stop,
    catchUp,

    /** The session that an event is about. Any event from an unknown session, but for its end, adopts it. */
    meet(event: SessionEvent): Session | undefined {
      const facts = event.session
      const known = registry.find(facts.engine, facts.id)
      if (event.type === 'session.end') return known?.id === facts.id ? known : undefined

      if (known) {
        // A late event from a session that has stopped, or under an id that it has left behind, brings nothing back.
        const returning = event.type === 'session.start' || event.type === 'prompt' || event.type === 'tool.before'
        const moved = facts.pid !== undefined && facts.pid !== known.pid
        if (moved && event.type === 'session.seen' && !isRunning(facts.pid as number, null)) return undefined
        if (moved && known.pid && registry.isGone(known, true)) stop(known, 'died')
        const onlySilent = known.state === 'dead' && known.pid === null
        if (!isLive(known) && !returning && !moved && !onlySilent) return undefined
        if (event.type === 'session.start') registry.update(known, { id: facts.id })
        if (!isLive(known) && !facts.pid) registry.update(known, { pid: null })
        // A subagent may work in a folder of its own, and a call does not always say whose it is.
        const elsewhere = event.subagent || (event.mute && event.type !== 'tool.after')
        registry.learn(known, elsewhere && known.cwd ? { ...facts, cwd: undefined } : facts)
        if (!isLive(known)) revive(known)
        return known
      }

      const cleared =
        event.type === 'session.start' && event.source === 'clear' ? registry.continueAs(facts) : undefined
      if (cleared) {
        stop(cleared, 'clear')
        registry.learn(cleared, facts)
        registry.update(cleared, { clearing: 0 })
        registry.setState(cleared, 'idle')
        return cleared
      }

      const session = registry.adopt(facts)
      links.gather(session)
      brief(core, session)
      catchUp(session, event)
      return session
    },
  }
}
