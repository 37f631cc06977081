import { age } from '../base/clock.ts'
import { count, oneLine } from '../base/text.ts'
import type { CardView } from '../cards/view.ts'
import type { SessionView } from '../sessions/board.ts'
import { indent, paint, table } from './output.ts'

const placeOf = ({ repository, branch }: CardView | SessionView) => [repository, branch].filter(Boolean).join(' ')

export function cardLines(
  card: CardView,
  contextLines: number,
  keyOf = (place: number) => card.options[place]?.id,
): string[] {
  const facts = [
    card.critical && 'CRITICAL',
    card.session,
    card.kind,
    card.company,
    placeOf(card),
    age(Date.now() - card.createdAt),
  ]
  const context = card.context ? card.context.split('\n') : []
  const rest = context.length - contextLines
  const outcome = card.status === 'dropped' ? card.reason : card.answer
  return [
    `${paint('cyan', card.id)}  ${facts.filter(Boolean).join(' · ')}`,
    indent(paint('bold', card.question)),
    ...context.slice(0, contextLines).map((line) => paint('dim', `  │ ${line}`)),
    ...(rest > 0 ? [paint('dim', `  │ … ${count(rest, 'more line')}`)] : []),
    ...card.options.map(
      ({ label, description }, place) =>
        `  ${paint('cyan', `[${keyOf(place)}]`)} ${label}${description ? paint('dim', `  ${oneLine(description)}`) : ''}`,
    ),
    ...(card.status === 'open' && card.offer
      ? [`  One rule can answer ${card.offer}: rostrum answer ${card.id} go --all-such`]
      : []),
    ...(card.multi ? ['  Choose any number.'] : []),
    ...(card.status !== 'open'
      ? [`  ${card.status}: ${outcome}`]
      : card.answerable
        ? []
        : [`  Answer it in its window: ${card.window}`]),
    ...(card.status === 'open' && card.limit ? [`  ${card.session}: ${card.limit}`] : []),
  ]
}

export function sessionLines(sessions: (SessionView & { unread?: number; left?: boolean })[]): string[] {
  const rows = sessions.map((session) => {
    const { name, engine, state, since, company, role, report, undelivered, stuck, unread, left, limit, task } = session
    const notes = [
      left && 'left',
      role,
      limit,
      unread && count(unread, 'unread report'),
      undelivered && `${undelivered} undelivered${stuck ? ', stuck' : ''}`,
      report && `${report.state}: ${oneLine(report.text, 60)}`,
    ].filter(Boolean)
    const place = [company, placeOf(session)].filter(Boolean).join(' ')
    return [
      name,
      engine,
      `${state} ${age(Date.now() - since)}`,
      place,
      `${notes.length ? `(${notes.join('; ')}) ` : ''}${oneLine(task, 70)}`,
    ]
  })
  const [heading = '', ...lines] = table([['SESSION', 'ENGINE', 'STATE', 'WHERE', 'TASK'], ...rows])
  return [paint('dim', heading), ...lines]
}
