import { keyedOf } from '../cards/focus.ts'
import { answer, begin, cards, choose, focus, move, stopTyping, ticked, typing } from './state.ts'

export function onKey(event: KeyboardEvent): void {
  const target = event.target as HTMLElement
  if (event.key === 'Escape') {
    target.blur()
    stopTyping()
    return
  }
  if (event.ctrlKey || event.metaKey || event.altKey || target.matches('input, textarea, select') || typing.value)
    return

  const card = cards.value.find(({ id }) => id === focus.value.id)
  const step = { j: 1, ArrowDown: 1, k: -1, ArrowUp: -1 }[event.key]
  const option = /^[1-9]$/.test(event.key) ? card && keyedOf(card)[Number(event.key) - 1] : undefined
  const purpose = ({ t: 'answer', d: 'drop', a: 'always' } as const)[event.key]
  const picked = (card && ticked.value[card.id]) ?? []

  if (step) move(step)
  else if (event.key === 'm')
    document
      .querySelector<HTMLElement>(`[data-message="${card?.session}"], body:not(:has(.card)) [data-message]`)
      ?.focus()
  // A key that is held down must not run on into the next card.
  else if (!card || event.repeat) return
  else if (option) choose(card, option.id)
  else if (event.key === 'Enter' && picked.length && !target.matches('a, button:not(.option)'))
    void answer(card, picked)
  else if (purpose) begin(purpose, card)
  else return
  event.preventDefault()
}
