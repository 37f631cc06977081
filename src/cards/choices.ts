import { RostrumError } from '../base/errors.ts'
import { clip } from '../base/text.ts'
import { type Card, withoutMark } from './card.ts'

function optionFor(card: Card, choice: string): string {
  const { options } = card
  const loose = options.filter(({ label }) => withoutMark(label).toLowerCase() === choice.trim().toLowerCase())
  const option =
    options.find(({ id }) => id === choice) ??
    options.find(({ label, exact }) => (exact ?? label) === choice) ??
    (loose.length === 1 ? loose[0] : undefined)
  if (option) return option.id
  const list = options.map(({ id, label }) => `${id} (${label})`).join(', ')
  throw new RostrumError(
    'usage',
    `${card.id} has no option "${clip(choice, 80)}".`,
    `${list && `Its options are ${list}. `}For your own words, use --text.`,
  )
}

/** The ids of the options that the owner named, by id or by label. */
export function choicesFor(card: Card, given: string[], text?: string): string[] {
  const choices = [...new Set(given.map((choice) => optionFor(card, choice)))]
  if (!choices.length && !text) throw new RostrumError('usage', 'Give a choice, or your own words with --text.')
  if (!card.multi && choices.length + Number(Boolean(text)) > 1)
    throw new RostrumError('usage', `${card.id} takes one choice, or your own words.`)
  return choices
}
