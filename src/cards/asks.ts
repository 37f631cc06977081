import { LIMITS } from '../base/limits.ts'
import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'
import type { Session } from '../sessions/registry.ts'
import type { ReportState } from '../sessions/reports.ts'
import { type Card, type CardKind, type Draft, numbered } from './card.ts'
import { type Ending, readEnding } from './endings/index.ts'
import type { Queue } from './queue.ts'
import { wasDismissed } from './relay.ts'
import { addsNothing, sharesSubject } from './similar.ts'

const labelled = (labels: string[]) => labels.map((label) => ({ label }))
/** The message stays on the card with its own numbers, which differ from the keys once a later option is put first. */
const optionsOf = ({ options, recommended }: Ending) =>
  numbered(
    options.map((label, place) => ({
      label,
      description: recommended ? `Choice ${place + 1} in its message` : undefined,
    })),
    recommended,
  )
const wordsOf = ({ question, options = [] }: Pick<Draft, 'question' | 'options'>) =>
  [question, ...options.map(({ label }) => label)].join(' ')
const repeats = (draft: Draft, card: Card) => addsNothing(wordsOf(draft), wordsOf(card))
const isAbout = (text: string, card: Pick<Draft, 'question' | 'options'>) => sharesSubject(text, wordsOf(card))
const WAITS_ON_CARD = /\b(held|hold|approv|desk|owner|your (go|answer|decision))/i

/** Marks an ask that its window shows too, where the owner answers it by typing. */
export const ALSO_IN_WINDOW = 'also in its window'

export type Asks = ReturnType<typeof createAsks>

/** The questions that no dialog waits on, and the rules by which one question that comes two ways is one card. */
export function createAsks({ queue }: { queue: Queue }) {
  const openOf = (session: Session, ...kinds: CardKind[]) =>
    queue.pending(session).filter(({ kind, status }) => status === 'open' && kinds.includes(kind))

  /** Any new ask replaces the session's question in prose. A real question replaces a vaguer form of itself. */
  function raise(session: Session, draft: Draft): Card {
    if (draft.subagent) return queue.raise(session, draft)
    const replaced = [
      ...openOf(session, 'prose'),
      ...(draft.kind === 'blocked' ? openOf(session, 'blocked') : []),
      ...(draft.kind === 'picker'
        ? openOf(session, 'ask').filter((card) => addsNothing(wordsOf(card), wordsOf(draft)) || repeats(draft, card))
        : []),
    ]
    const blockers = ['ask', 'picker', 'hold'].includes(draft.kind)
      ? openOf(session, 'blocked').filter(({ question }) => isAbout(question, draft))
      : []
    for (const card of [...replaced, ...blockers]) queue.drop(card, 'replaced by a newer question')
    const earlier = blockers.map(({ question, context }) => `**${session.name} had reported:** ${context || question}`)
    return queue.raise(session, { ...draft, context: [draft.context, ...earlier].filter(Boolean).join('\n\n') })
  }

  /** The card that already puts this to the owner, or whose answer the session has yet to see. */
  const standing = (session: Session, draft: Draft) =>
    queue.pending(session).find((card) => card.kind !== 'permission' && card.kind !== 'plan' && repeats(draft, card))

  /** What is folded into a card stays readable there. */
  function fold(session: Session, host: Card, text: string, data = host.data): Card {
    if (
      host.status !== 'open' ||
      host.kind === 'prose' ||
      host.turn !== session.turn ||
      host.context.includes(redact(text))
    )
      return host
    return queue.amend(host, {
      data,
      context: [host.context, `**${session.name} then said:**`, text].filter(Boolean).join('\n\n'),
    })
  }

  /** An explicit question. Asking it again, word for word, raises nothing. */
  function post(session: Session, draft: Draft): Card {
    const exactly = (asked: Draft | Card) => oneLine(redact(wordsOf(asked)), 2 * LIMITS.question)
    const asked = queue
      .pending(session)
      .find((card) => ['ask', 'picker'].includes(card.kind) && exactly(card) === exactly(draft))
    if (!asked || !draft.critical || asked.critical || asked.status !== 'open') return asked ?? raise(session, draft)
    queue.drop(asked, 'asked again as critical')
    return raise(session, draft)
  }

  return {
    raise,
    post,

    ask(session: Session, input: { question: string; options: string[]; context?: string; critical: boolean }): Card {
      return post(session, { ...input, kind: 'ask', route: 'mail', options: numbered(labelled(input.options), 0) })
    },

    onReport(session: Session, state: ReportState, text: string): Card | undefined {
      if (state !== 'blocked' || !session.attended) {
        for (const card of openOf(session, 'blocked')) queue.drop(card, `${session.name} is no longer blocked`)
        return undefined
      }
      const question = oneLine(text, 300)
      const draft: Draft = {
        kind: 'blocked',
        route: 'mail',
        question,
        context: question === text.trim() ? '' : text,
        options: optionsOf(readEnding(text)),
      }
      const cause = openOf(session, 'ask', 'hold', 'approval').find(
        (card) =>
          text.includes(card.id) || (card.turn === session.turn && (isAbout(text, card) || WAITS_ON_CARD.test(text))),
      )
      return cause ? fold(session, cause, text) : (standing(session, draft) ?? raise(session, draft))
    },

    /** `found` dates an ending that was already there when the session was adopted. */
    onEnding(session: Session, text: string, found?: number): void {
      const ending = readEnding(text)
      const { ask, question } = ending
      if (!ask) return
      const draft: Draft = {
        kind: 'prose',
        route: 'mail',
        question,
        context: question === text.trim() ? '' : text,
        options: optionsOf(ending),
        quiet: found !== undefined,
        createdAt: found,
      }
      // An ending that puts no question of its own, or the same one at more length, only points at its turn's card.
      const restates = ({ question: asked, options }: Card) =>
        !/[?？]/.test(question) ||
        addsNothing(asked, question) ||
        (options.length > 1 && options.every(({ label }) => label.length > 3 && addsNothing(label, text)))
      const pointsAt = (card: Card) =>
        text.includes(card.id) ||
        (card.turn === session.turn &&
          (card.kind === 'hold' || (['ask', 'blocked', 'approval'].includes(card.kind) && restates(card))))
      const host = queue.pending(session).find(pointsAt) ?? standing(session, draft)
      if (host) {
        fold(session, host, text, host.kind === 'ask' && /[?？]/.test(question) ? ALSO_IN_WINDOW : host.data)
        return
      }
      const dismissed = queue
        .recent(session)
        .some((card) => wasDismissed(card) && (card.closedAt ?? 0) >= session.typedAt && repeats(draft, card))
      if (!dismissed) raise(session, draft)
    },

    /** The conversation that asked is gone, so an answer would mean nothing to it. */
    onCleared(session: Session): void {
      for (const card of openOf(session, 'prose', 'blocked', 'ask', 'hold')) queue.drop(card, 'its window was cleared')
    },

    /** The owner has spoken in the session's own window, after whatever it asked before `at`. */
    onOwnerTyped(session: Session, at: number): void {
      for (const card of openOf(session, 'prose', 'blocked', 'ask'))
        if (card.createdAt <= at && (card.kind !== 'ask' || card.data === ALSO_IN_WINDOW))
          queue.drop(card, 'answered in its window')
    },
  }
}
