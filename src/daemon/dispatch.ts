import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'
import type { DialogAnswer, EventOf, Outcome, SessionEvent, Verdict } from '../sessions/events.ts'
import { BELL } from '../sessions/mailbox.ts'
import type { Session } from '../sessions/registry.ts'
import { taskAfter } from '../sessions/task.ts'
import { brief } from './briefing.ts'
import type { Core } from './core.ts'
import type { Guards } from './guards.ts'
import type { Lifecycle } from './lifecycle.ts'

export type Dispatch = ReturnType<typeof createDispatch>

/** Takes each neutral event to the features that it concerns, and gathers the verdict. */
export function createDispatch(core: Core, lifecycle: Lifecycle, guards: Guards) {
  const { db, log, clock, registry, links, mailbox, dialogs, asks, claims } = core
  const turnStarts = new Map<number, number>()

  function beginTurn(session: Session): void {
    if (session.state !== 'idle') return
    registry.update(session, { turn: session.turn + 1 })
    registry.setState(session, 'working')
    turnStarts.set(session.key, clock())
  }

  function endTurn(session: Session): void {
    registry.setState(session, 'idle')
    guards.afterTurn(session)
    claims.onTurnEnd(session, turnStarts.get(session.key) ?? 0)
    turnStarts.delete(session.key)
  }

  function ownerTyped(session: Session, text: string, at: number): void {
    registry.update(session, { typedAt: at, task: taskAfter(session.task, text) })
    if (session.state !== 'idle' || at >= session.stateAt) registry.update(session, { paused: 0 })
    asks.onOwnerTyped(session, at)
    log.appendMinor('session.typed', `The owner typed in ${session.name}`, session)
  }

  function onStatus(session: Session, { status, at }: EventOf<'session.status'>): void {
    if (status !== 'waiting') dialogs.onNoDialog(session, at)
    // Hooks know better when a turn starts and ends: the registry also counts a background subagent as work.
    if (!session.connected) registry.setState(session, status)
    else if (status === 'waiting' ? session.state === 'working' : session.state === 'waiting' && at >= session.stateAt)
      registry.setState(session, status)
    else if (status === 'idle' && at > session.stateAt) registry.setState(session, 'idle')
  }

  function onPicker(session: Session): Verdict {
    const picker = claims.questions(session)
    if (!picker) return {}
    return picker.length
      ? { picker }
      : {
          deny: '[rostrum] You hold no open card, so there is nothing to ask. Run `rostrum cards claim` for more, or `rostrum cards release` to stop being the desk.',
        }
  }

  function apply(session: Session, event: SessionEvent): Verdict {
    const main = !event.subagent
    switch (event.type) {
      case 'session.start':
        if (event.source === 'compact' || event.source === 'clear') brief(core, session)
        return {}
      case 'session.end':
        lifecycle.stop(session, event.reason)
        return {}
      case 'session.seen':
        return {}
      case 'session.status':
        onStatus(session, event)
        return {}
      case 'owner.typed':
        ownerTyped(session, event.text, event.at)
        return {}
      case 'prompt': {
        beginTurn(session)
        if (event.typed) ownerTyped(session, event.text, clock())
        else mailbox.confirmPrompt(session, event.text)
        const link = event.skill === 'decision-desk' || links.roleOf(session) === 'desk' ? links.of(session) : undefined
        return link ? { title: `Decision desk · ${link.id}` } : {}
      }
      case 'tool.before':
        if (main && !event.mute) beginTurn(session)
        dialogs.onNextCall(session)
        return event.call.tool.kind === 'picker' ? onPicker(session) : {}
      case 'tool.after':
        if (event.call.tool.kind === 'picker') claims.onPicks(session, event.picks ?? {})
        guards.after(session, event)
        dialogs.onResult(session, event)
        if (main && !session.paused) beginTurn(session)
        if (session.state === 'waiting' && !dialogs.hasOpen(session)) registry.setState(session, 'working')
        return {}
      case 'ask.opened':
        if (session.attended && event.answeredBy) dialogs.post(session, event)
        if (main && session.attended && event.answeredBy !== 'mail') {
          beginTurn(session)
          registry.setState(session, 'waiting')
        }
        return {}
      case 'ask.closed':
        dialogs.onClosed(session, event.call)
        if (session.state === 'waiting' && !dialogs.hasOpen(session)) registry.setState(session, 'working')
        return {}
      case 'turn.end':
        registry.update(session, { lastWords: oneLine(redact((event.error ?? event.text).slice(0, 4000)), 300) })
        dialogs.onTurnEnd(session)
        if (event.error) log.append('session.failed', `${session.name} stopped on an error: ${event.error}`, session)
        else if (session.attended && !claims.isAtWork(session)) asks.onEnding(session, event.text)
        endTurn(session)
        return {}
      case 'turn.interrupted':
        registry.update(session, { paused: 1 })
        dialogs.onInterrupt(session, event.refused)
        endTurn(session)
        return {}
    }
  }

  const CARRIERS = ['session.start', 'prompt', 'tool.before', 'tool.after', 'turn.end']

  /** Mail goes to the main conversation only. A plugin fetches what may wake its session by itself. */
  function withMail(session: Session, event: SessionEvent, verdict: Verdict): Outcome {
    const byPlugin = event.session.route === 'plugin' && !(event.type === 'prompt' && event.text.includes(BELL))
    const waking = event.type === 'turn.end'
    if (event.subagent || event.mute || verdict.deny || verdict.ask || !CARRIERS.includes(event.type))
      return { verdict }
    if (waking && (byPlugin || event.error)) return { verdict }
    const mail = mailbox.takeForReply(session, { noticesOnly: byPlugin && session.attended === 1, waking })
    if (!mail) return { verdict }
    if (waking) beginTurn(session)
    return {
      verdict: { ...verdict, context: [verdict.context, mail.text].filter(Boolean).join('\n\n') },
      settle: mail.settle,
    }
  }

  async function answerTo(
    session: Session,
    event: EventOf<'ask.opened'>,
    signal: AbortSignal,
  ): Promise<DialogAnswer | undefined> {
    if (!session.attended || (event.dialog.kind === 'picker' && claims.isAsking(session))) return undefined
    const answer = await dialogs.wait(session, event, signal)
    const refusal =
      answer?.kind === 'allow' && (await guards.confirm(session, event, dialogs.isHold(session, event.call)))
    return refusal ? { kind: 'deny', message: refusal } : answer
  }

  /** Applies an event that needs no waiting, in one transaction. */
  const observe = (event: SessionEvent): Session | undefined =>
    db.transaction(() => {
      const session = lifecycle.meet(event)
      if (session) apply(session, event)
      return session
    })

  return {
    observe,

    async handle(event: SessionEvent, signal: AbortSignal): Promise<Outcome> {
      const [session, verdict = {}] = db.transaction(() => {
        const session = lifecycle.meet(event)
        if (!session) return []
        if (!event.subagent && event.type !== 'session.start' && [...CARRIERS, 'ask.opened'].includes(event.type))
          mailbox.confirmReplies(session)
        return [session, apply(session, event)] as const
      })
      if (!session) return { verdict }
      if (event.type === 'ask.opened' && !event.answeredBy)
        return { verdict: { answer: await answerTo(session, event, signal) } }
      const guarded = event.type === 'tool.before' ? await guards.before(session, event) : undefined
      return db.transaction(() => withMail(session, event, { ...verdict, ...guarded }))
    },
  }
}
