import { count, oneLine } from '../../base/text.ts'
import { keyedOf } from '../../cards/focus.ts'
import type { CardView } from '../../cards/view.ts'
import type { OutputOf } from '../../daemon/operations.ts'
import { paint } from '../output.ts'
import { cardLines, sessionLines } from '../views.ts'

export interface Screen {
  desk?: OutputOf<'desk'>
  lost: boolean
  card?: CardView
  /** The options ticked on a multi-select card. */
  ticked: string[]
  /** How many pages of the context have been turned. */
  scrolled: number
  typing?: { purpose: 'answer' | 'drop'; card: CardView; text: string }
  message: string
}

const KEYS = '1-9 choose   t own words   d drop   j/k move   space more   q quit'
const MOST_QUEUED = 6

/** Breaks long lines, so that none of a command is off the screen. Counts every character outside Latin as wide. */
function wrapped(text: string, columns: number): string {
  const fold = (line: string) => {
    const width = Math.max(10, /[\u1100-\uffff]/.test(line) ? columns >> 1 : columns)
    return line.match(new RegExp(`.{1,${width}}(?:\\s+|$)|.{1,${width}}`, 'gu')) ?? ['']
  }
  return text.replaceAll('\t', '  ').split('\n').flatMap(fold).join('\n')
}

export function render(
  { desk, lost, card, ticked, scrolled, typing, message }: Screen,
  columns: number,
  rows: number,
): string[] {
  const cards = desk?.cards ?? []
  const head = [
    `${paint('bold', 'Rostrum')}  ${count(cards.length, 'card')}${lost ? paint('red', '  Connection lost; trying again') : ''}`,
    ...(desk?.problems ?? []),
    '',
  ]
  const prompt =
    typing &&
    `${typing.purpose === 'drop' ? `Drop ${typing.card.id}, with a note if you like` : `Answer ${typing.card.id}`}: ${typing.text.slice(-Math.max(10, columns - 50))}▏`
  const foot = [
    '',
    prompt ?? message,
    paint('dim', typing ? 'Enter send   Esc cancel' : card?.multi ? `${KEYS}   Enter send` : KEYS),
  ]

  const others = cards.filter(({ id }) => id !== card?.id)
  const queue = others
    .slice(0, MOST_QUEUED)
    .map(({ id, session, question, critical }) =>
      paint('dim', `${id}  ${critical ? 'CRITICAL ' : ''}${session}: ${oneLine(question)}`),
    )
  let body = ['No card is waiting.']
  if (card) {
    const question = wrapped(card.question, columns - 3)
    const context = wrapped(card.context, columns - 5).split('\n')
    const room = Math.max(
      3,
      rows - head.length - foot.length - queue.length - keyedOf(card).length - question.split('\n').length - 5,
    )
    const first = (scrolled % Math.ceil(context.length / room)) * room
    const keyOf = (place: number) => `${place + 1}${ticked.includes(card.options[place]?.id ?? '') ? ' x' : ''}`
    body = cardLines(
      { ...card, options: keyedOf(card), question, context: context.slice(first).join('\n') },
      room,
      keyOf,
    )
      .join('\n')
      .split('\n')
  }
  const board = desk?.sessions.length ? ['', ...sessionLines(desk.sessions)] : []
  return [
    ...[...head, ...body, ...(queue.length ? ['', ...queue] : []), ...board].slice(0, Math.max(1, rows - foot.length)),
    ...foot,
  ]
}
