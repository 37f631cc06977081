import { redact } from '../base/redact.ts'
import { limitOf, placeOf, whereIs } from '../sessions/board.ts'
import type { Session } from '../sessions/registry.ts'
import { answerText, type Card } from './card.ts'
import { canMakeRule } from './rules.ts'

const YES_OR_NO =
  /(?:^|[.!:,] )(?:should|shall|can|could|may|do|does|is|are|was|has|have|would|will|want|ok|okay|ready)\b[^.!?]{0,300}\?/i

export type CardView = ReturnType<typeof viewCard>

/** A card with enough about its asker to decide without opening the window. */
export function viewCard(card: Card, asker: Session) {
  const { id, kind, status, question, context, critical, multi, company, reason, createdAt } = card
  return {
    ...{ id, kind, status, session: asker.name, question },
    options: card.options.map(({ place: _place, exact: _exact, ...option }) => option),
    ...{ context, critical, multi, company, createdAt, reason },
    engine: asker.engine,
    task: asker.task,
    ...placeOf(asker),
    window: whereIs(asker),
    /** False when only the session's own window can take the answer. */
    answerable: card.route !== 'window',
    limit: ((card.route === 'mail' || card.route === 'feature') && !asker.paused && limitOf(asker)) || null,
    /** Own words that a desk offers on a key, where a yes-or-no question came with no choices. */
    replies: !card.options.length && YES_OR_NO.test(question) && !/\bor\b|\?.*\?/.test(question) ? ['Yes', 'No'] : [],
    canMakeRule: canMakeRule(card),
    offer: card.offer && `whenever any session ${card.offer.label}`,
    answer: card.answer && redact(answerText(card)),
  }
}
