import { clip, oneLine } from '../base/text.ts'
import type { Question } from '../sessions/events.ts'
import { type Card, type Option, withoutMark } from './card.ts'

/** A native picker shows two to four options a question. */
const MOST = 4
const DROP_WORDS = /^(drop( it)?|not mine|skip( it)?)[.!]?$/i
const LATER = 'Not now'
const DROP = 'Drop'

export type Pick =
  | { kind: 'answer'; choices: string[]; text?: string }
  | { kind: 'narrow'; group: number }
  | { kind: 'drop'; words: string }
  | { kind: 'later' }

/** At most four groups of at most four. The early options, the recommended one among them, stay single if they can. */
function groupsOf(options: Option[]): Option[][] {
  const groups: Option[][] = []
  for (let rest = options; rest.length; ) {
    const size = Math.max(1, rest.length - (MOST - groups.length - 1) * MOST)
    groups.push(rest.slice(0, size))
    rest = rest.slice(size)
  }
  return groups
}

function entriesOf(card: Card, group: number | null): (Question['options'][number] & { pick: Pick })[] {
  const all = groupsOf(card.options)
  const groups = group === null ? all : (all[group] ?? []).map((option) => [option])
  const entries = groups.map((options, place) => {
    const [option] = options as [Option]
    const labels = options.map(({ label }) => withoutMark(label))
    if (options.length > 1)
      return {
        label: `${oneLine(labels.join(' / '), 60)} (choose next)`,
        description: labels.join('; '),
        pick: { kind: 'narrow', group: place } as Pick,
      }
    const label = `${labels[0]}${option === card.options[0] ? ' (Recommended)' : ''}`
    return { label, description: option.description ?? '', pick: { kind: 'answer', choices: [option.id] } as Pick }
  })
  if (entries.length > 1) return entries
  return [
    ...entries,
    { label: LATER, description: 'Leave it on the desk. To answer, type your own words.', pick: { kind: 'later' } },
    { label: DROP, description: 'Close it unanswered', pick: { kind: 'drop', words: 'drop' } },
  ]
}

/** A card as a picker's question. The id makes its text unique, and the text is the key of the owner's pick. */
export function questionFor(card: Card, asker: string, group: number | null): Question {
  const context = card.context ? `\n\n${clip(card.context, card.kind === 'prose' ? 600 : 1500)}` : ''
  return {
    question: `${card.id} · ${asker}: ${card.question}${context}`,
    header: clip(asker, 12),
    multi: card.multi && card.options.length <= MOST,
    options: entriesOf(card, group).map(({ label, description }) => ({ label, description })),
  }
}

/** What the owner meant by what the picker returned. Several picks come joined by commas, own words last. */
export function readPick(card: Card, group: number | null, returned: string): Pick {
  const entries = entriesOf(card, group)
  const exact = entries.find(({ label }) => label === returned)
  if (exact) return exact.pick
  if (DROP_WORDS.test(returned.trim())) return { kind: 'drop', words: returned.trim() }

  const choices: string[] = []
  let rest = `${returned}, `
  for (;;) {
    const next = card.multi ? entries.find(({ label }) => rest.startsWith(`${label}, `)) : undefined
    if (next?.pick.kind !== 'answer') break
    choices.push(...next.pick.choices)
    rest = rest.slice(next.label.length + 2)
  }
  return { kind: 'answer', choices, text: rest.slice(0, -2) || undefined }
}
