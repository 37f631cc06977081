import { type Clock, SECOND } from '../base/clock.ts'
import { within } from '../base/deadline.ts'
import { redact } from '../base/redact.ts'
import { quote } from '../base/text.ts'
import type { Call, Dialog, DialogAnswer, EventOf } from '../sessions/events.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { ALSO_IN_WINDOW, type Asks } from './asks.ts'
import { answerText, type Card, chosen, type Draft, numbered } from './card.ts'
import type { Queue } from './queue.ts'
import { type Relay, wasDismissed } from './relay.ts'

/** A background subagent's dialog stays hidden for as long as its hook is kept waiting. */
const SUBAGENT_WAIT = 4 * SECOND
const HOOK_GRACE = 30 * SECOND
const IN_WINDOW = 'answered in its window'
/** The only options that let a call run. */
const YES = ['allow', 'always', 'go']

function draftsOf(dialog: Dialog): Pick<Draft, 'kind' | 'question' | 'context' | 'options' | 'multi'>[] {
  if (dialog.kind === 'picker')
    return dialog.questions.map(({ question, options, multi }) => ({
      kind: 'picker',
      question,
      options: numbered(options),
      multi,
    }))
  if (dialog.kind === 'plan') {
    const options = [
      { id: 'allow', label: 'Approve' },
      { id: 'deny', label: 'Keep planning' },
      { id: 'always', label: 'Approve and accept edits', description: 'Its edits then run without asking' },
    ]
    return [{ kind: 'plan', question: 'Approve this plan?', context: dialog.plan, options }]
  }
  const options = [
    { id: 'allow', label: 'Allow' },
    { id: 'deny', label: 'Deny' },
    ...(dialog.always ? [{ id: 'always', label: 'Allow, and stop asking', description: dialog.always }] : []),
  ]
  return [{ kind: 'permission', question: dialog.question, context: dialog.detail, options }]
}

function answerFrom(cards: Card[]): DialogAnswer {
  const [card] = cards as [Card]
  if (card.kind === 'picker')
    return {
      kind: 'picks',
      picks: cards.map((part) => ({
        options: chosen(part).map(({ place }) => place ?? 0),
        text: part.answer ? part.answer.text : `(no answer: ${part.reason})`,
      })),
    }
  const [choice = ''] = card.answer?.choices ?? []
  if (YES.includes(choice)) return { kind: 'allow', always: choice === 'always' }
  const message = `[rostrum] The owner did not approve this (${card.id}):\n${quote(card.question)}\nThe owner's answer:\n${quote(answerText(card))}${card.kind === 'plan' ? '\nRevise the plan.' : card.answer?.text ? '' : '\nDo not try another route.'}`
  return { kind: 'deny', message }
}

export type Dialogs = ReturnType<typeof createDialogs>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  queue: Queue
  asks: Asks
  relay: Relay
}

/** Cards for an engine's own dialogs. The dialog stays usable in its window, and whichever answer comes first wins. */
export function createDialogs({ db, log, clock, registry, queue, asks, relay }: Deps) {
  /** The cards of each hook that is waiting now, and since when a card has had none. */
  const hooks = new Set<number[]>()
  let unhookedSince = new Map<number, number>()

  const standing = (session: Session) => queue.pending(session).filter(({ call }) => call !== null)
  const ofCall = (session: Session, { key }: Call) => standing(session).filter(({ call }) => call === key)

  /** The dialog is gone. An answer that it was handed counts as relayed; any other came too late. */
  function close(cards: Card[], reason: string): void {
    for (const card of cards) {
      if (card.handed) queue.relayed(card)
      // A hold whose dialog never opened is still the owner's to answer.
      else if (card.route === 'feature') queue.amend(card, { call: null })
      else queue.drop(card, reason)
    }
  }

  function raise(session: Session, call: Call, dialog: Dialog, more: Partial<Draft> & Pick<Draft, 'route'>): Card[] {
    return draftsOf(dialog).map((draft, part) => asks.raise(session, { ...draft, ...more, call: call.key, part }))
  }

  function cardsFor(session: Session, { call, dialog, request, subagent, shown }: EventOf<'ask.opened'>): Card[] {
    const known = request ? queue.ofRequest(request) : []
    if (known.length)
      return known.map((card) =>
        card.route === 'window' && (!subagent || shown) ? queue.amend(card, { route: 'dialog' }) : card,
      )
    const twins = ofCall(session, call)
    // A denied call leaves no trace, so the same call asking again is the evidence that the denial arrived.
    close(
      twins.filter(({ handed }) => handed),
      IN_WINDOW,
    )
    const waiting = twins.filter(({ handed }) => !handed)
    if (!waiting.length) return raise(session, call, dialog, { route: 'dialog', request, subagent })
    return waiting.map((card) => queue.amend(card, { route: 'dialog', request: request ?? null, subagent }))
  }

  /** Undefined while the owner has yet to decide; null when the dialog is left to its window. */
  function outcome(cards: Card[]): DialogAnswer | null | undefined {
    const all = cards.map(({ seq }) => queue.get(seq))
    // A question that the owner dropped goes back unanswered with the rest of its picker.
    const now = all.every(wasDismissed) ? all : all.filter((card) => !wasDismissed(card))
    if (now.every(({ status, call }) => status === 'answered' && call !== null)) {
      for (const card of now) queue.amend(card, { handed: true })
      return answerFrom(all)
    }
    if (
      now.every(
        ({ status, route, call }) => ['open', 'answered'].includes(status) && route !== 'window' && call !== null,
      )
    )
      return undefined
    leaveToWindow(now)
    return null
  }

  function leaveToWindow(cards: Card[]): void {
    for (const card of cards.map(({ seq }) => queue.get(seq))) {
      if (card.route !== 'dialog') continue
      if (card.status === 'open') queue.amend(card, { route: 'window' })
      else if (card.status === 'answered') queue.drop(card, 'the rest of its picker was left to its window')
    }
  }

  return {
    /** Raises the cards and waits for their answer, until `signal` aborts. */
    async wait(session: Session, event: EventOf<'ask.opened'>, signal: AbortSignal): Promise<DialogAnswer | undefined> {
      const cards = db.transaction(() => cardsFor(session, event))
      const until = async (end: AbortSignal) => {
        const hook = cards.map(({ seq }) => seq)
        hooks.add(hook)
        return log.until(() => db.transaction(() => outcome(cards)), end, session.key).finally(() => hooks.delete(hook))
      }
      if (!event.subagent || event.shown) return (await until(signal)) ?? undefined

      const early = await within(SUBAGENT_WAIT, signal, until)
      if (early !== undefined || signal.aborted) return early ?? undefined
      // A session that waits on nothing else is showing this very dialog, so holding on hides nothing.
      const alone = standing(session).every(({ call }) => call === event.call.key)
      if (alone && registry.get(session.key).state === 'waiting') return (await until(signal)) ?? undefined
      db.transaction(() => leaveToWindow(cards))
      return undefined
    },

    /** Cards for a question whose answer no hook can take. */
    post(session: Session, { call, dialog, answeredBy, subagent }: EventOf<'ask.opened'>): void {
      if (answeredBy === 'mail')
        for (const draft of draftsOf(dialog))
          asks.post(session, { ...draft, kind: 'ask', route: 'mail', data: ALSO_IN_WINDOW })
      else if (!ofCall(session, call).length) raise(session, call, dialog, { route: 'window', subagent })
    },

    onClosed: (session: Session, call: Call) => close(ofCall(session, call), IN_WINDOW),

    /** A dialog that was open before adoption has no hook to answer through. */
    found(session: Session, call: Call, dialog: Dialog, at: number): void {
      const raised = queue
        .recent(session)
        .some((card) => card.call === call.key && (card.status === 'open' || card.createdAt >= at))
      if (!raised) raise(session, call, dialog, { route: 'window', quiet: true, createdAt: at })
    },

    /** The call's result shows whose answer won. */
    onResult(session: Session, { call, picks }: EventOf<'tool.after'>): void {
      for (const card of ofCall(session, call)) {
        const question = call.tool.kind === 'picker' ? call.tool.questions[card.part]?.question : undefined
        const picked = question === undefined ? undefined : picks?.[question]
        const ours =
          card.kind === 'picker'
            ? picked === undefined || redact(picked) === redact(answerText(card))
            : YES.includes(card.answer?.choices[0] ?? '')
        if (card.handed && ours) queue.relayed(card)
        else if (card.route === 'feature' && card.status === 'answered') queue.amend(card, { call: null })
        else queue.drop(card, picked === undefined ? IN_WINDOW : `${IN_WINDOW}: ${picked}`)
      }
    },

    /** The model has moved on to another call, so it has read the denials that it was handed. */
    onNextCall(session: Session): void {
      for (const card of standing(session)) if (card.handed && answerFrom([card]).kind === 'deny') queue.relayed(card)
    },

    /** The turn is over, and its dialogs with it. A background subagent's may still be open. */
    onTurnEnd: (session: Session) =>
      close(
        standing(session).filter(({ subagent }) => !subagent),
        IN_WINDOW,
      ),

    onInterrupt(session: Session, refused: boolean): void {
      for (const card of standing(session).filter(({ subagent }) => !subagent)) {
        if (card.handed && !refused) queue.relayed(card)
        else queue.drop(card, 'dismissed in its window')
      }
    },

    /** The engine has shown no dialog since `at`. This is the only sign of a yes in the window to a long command. */
    onNoDialog: (session: Session, at: number) =>
      close(
        standing(session).filter(
          (card) => card.createdAt < at && (!card.subagent || card.route === 'window' || card.handed),
        ),
        IN_WINDOW,
      ),

    /** A choice is worth keeping for the session's return. Permission for a call that never ran is not. */
    onGone(session: Session): void {
      for (const card of standing(session)) {
        if (card.status === 'answered' && card.kind === 'picker') relay.reroute(queue.amend(card, { call: null }))
        else queue.drop(card, `${session.name} stopped before it got an answer`)
      }
    },

    /**
     * A hook comes back within seconds of a restart. When none has for `grace`, its open cards are left to the window.
     * Returns the answers that are waiting for one.
     */
    review(grace = HOOK_GRACE): Card[] {
      const hooked = new Set([...hooks].flat())
      const bare = queue
        .unsettled()
        .filter(({ seq, route, handed }) => route === 'dialog' && !handed && !(grace && hooked.has(seq)))
      unhookedSince = new Map(bare.map(({ seq }) => [seq, unhookedSince.get(seq) ?? clock()]))
      const lost = bare.filter(({ seq }) => clock() - (unhookedSince.get(seq) ?? 0) >= grace)
      for (const card of lost) if (card.status === 'open') queue.amend(card, { route: 'window' })
      return lost.filter(({ status }) => status === 'answered')
    },

    /** Whether the dialog of this call stands for a hold. */
    isHold: (session: Session, call: Call) => ofCall(session, call).some(({ kind }) => kind === 'hold'),

    hasOpen: (session: Session) => standing(session).some(({ handed, subagent }) => !handed && !subagent),
  }
}
