import { LIMITS } from '../base/limits.ts'
import { redact } from '../base/redact.ts'
import { oneLine } from '../base/text.ts'
import type { Session } from '../sessions/registry.ts'
import type { ReportState } from '../sessions/reports.ts'
import { type Card, type CardKind, type Draft, numbered } from './card.ts'
import { readEnding } from './endings/index.ts'
import type { Queue } from './queue.ts'
import { wasDismissed } from './relay.ts'
import { asksTheSame } from './similar.ts'

const labelled = (labels: string[]) => labels.map((label) => ({ label }))
const wordsOf = ({ question, options = [] }: Pick<Draft, 'question' | 'options'>) =>
  [question, ...options.map(({ label }) => label)].join(' ')
const same = (card: Card, draft: Draft) =>
  asksTheSame(wordsOf(card), wordsOf(draft)) ||
  (asksTheSame(card.question, draft.question) && !(card.options.length && draft.options?.length))

/** Marks an ask that its window shows too, where the owner answers it by typing. */
export const ALSO_IN_WINDOW = 'also in its window'

export type Asks = ReturnType<typeof createAsks>

/** The questions that no dialog waits on, and the rules by which one question that comes two ways is one card. */
export function createAsks({ queue }: { queue: Queue }) {
  const openOf = (session: Session, ...kinds: CardKind[]) =>
    queue.pending(session).filter(({ kind, status }) => status === 'open' && kinds.includes(kind))

  /** Any new ask replaces the session's question in prose. A real question replaces a vaguer form of itself. */
  function makeWayFor(session: Session, draft: Draft): void {
    for (const card of openOf(session, 'prose')) queue.drop(card, 'replaced by a newer question')
    for (const card of openOf(session, 'blocked'))
      if (
        draft.kind === 'blocked' ||
        (['ask', 'picker', 'hold'].includes(draft.kind) && (card.turn === session.turn || same(card, draft)))
      )
        queue.drop(card, 'replaced by a newer question')
    if (draft.kind === 'picker')
      for (const card of openOf(session, 'ask')) if (same(card, draft)) queue.drop(card, 'asked again in a picker')
  }

  function raise(session: Session, draft: Draft): Card {
    makeWayFor(session, draft)
    return queue.raise(session, draft)
  }

  /** The card that already puts this to the owner, or whose answer the session has yet to see. */
  const standing = (session: Session, draft: Draft) =>
    queue.pending(session).find((card) => card.kind !== 'permission' && card.kind !== 'plan' && same(card, draft))

  /** An explicit question. Asking it again, word for word, raises nothing. */
  function post(session: Session, draft: Draft): Card {
    const words = oneLine(redact(draft.question), LIMITS.question)
    const repeats = ({ kind, question }: Card) =>
      ['ask', 'picker'].includes(kind) && oneLine(question, LIMITS.question) === words
    return queue.pending(session).find(repeats) ?? raise(session, draft)
  }

  return {
    raise,
    post,

    ask(session: Session, input: { question: string; options: string[]; context?: string; critical: boolean }): Card {
      return post(session, { ...input, kind: 'ask', route: 'mail', options: numbered(labelled(input.options), 0) })
    },

    onReport(session: Session, state: ReportState, text: string): Card | undefined {
      if (state !== 'blocked') {
        for (const card of openOf(session, 'blocked')) queue.drop(card, `${session.name} is no longer blocked`)
        return undefined
      }
      const { options, recommended } = readEnding(text)
      const question = oneLine(text, 300)
      const draft: Draft = {
        kind: 'blocked',
        route: 'mail',
        question,
        context: question === text.trim() ? '' : text,
        options: numbered(labelled(options), recommended),
      }
      const cause = openOf(session, 'ask', 'hold', 'approval').find(({ turn }) => turn === session.turn)
      return cause ?? standing(session, draft) ?? raise(session, draft)
    },

    /** `found` dates an ending that was already there when the session was adopted. */
    onEnding(session: Session, text: string, found?: number): void {
      const { ask, question, options, recommended } = readEnding(text)
      if (!ask) return
      const draft: Draft = {
        kind: 'prose',
        route: 'mail',
        question,
        context: question === text.trim() ? '' : text,
        options: numbered(labelled(options), recommended),
        quiet: found !== undefined,
        createdAt: found,
      }
      // Only a turn that goes on to put a question of its own is more than a pointer to the card that it raised.
      const pointsAt = (card: Card) =>
        text.includes(card.id) ||
        (card.turn === session.turn &&
          (card.kind === 'hold' || (['ask', 'blocked', 'approval'].includes(card.kind) && !/[?？]/.test(question))))
      const host = queue.pending(session).find(pointsAt) ?? standing(session, draft)
      if (host) {
        if (
          host.status === 'open' &&
          host.kind !== 'prose' &&
          host.turn === session.turn &&
          !host.context.includes(text)
        )
          queue.amend(host, {
            context: [host.context, `**${session.name} then said:**`, text].filter(Boolean).join('\n\n'),
          })
        return
      }
      const dismissed = queue
        .recent(session)
        .some((card) => wasDismissed(card) && (card.closedAt ?? 0) >= session.typedAt && same(card, draft))
      if (!dismissed) raise(session, draft)
    },

    /** The owner has spoken in the session's own window, after whatever it asked before `at`. */
    onOwnerTyped(session: Session, at: number): void {
      for (const card of openOf(session, 'prose', 'blocked', 'ask'))
        if (card.createdAt <= at && (card.kind !== 'ask' || card.data === ALSO_IN_WINDOW))
          queue.drop(card, 'answered in its window')
    },
  }
}
