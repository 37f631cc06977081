import type { CardView } from './view.ts'

/** For this long after a card takes the place of one that closed elsewhere, or fills an empty desk, keys are ignored. */
export const SETTLE_MS = 600

/** Which card a desk's keys act on. */
export interface Focus {
  id?: string
  /** Its place when it was last seen, so that its successor can be found. */
  place: number
  /** Keys pressed before this time were meant for something else. */
  readyAt: number
}

export const NO_FOCUS: Focus = { place: 0, readyAt: 0 }

/** The focus stays on its card whatever arrives. It moves at once only when the owner closed that card on this desk. */
export function refocus(focus: Focus, ids: string[], now: number, byOwner = false): Focus {
  const kept = focus.id === undefined ? -1 : ids.indexOf(focus.id)
  if (kept >= 0) return { ...focus, place: kept }
  const place = Math.max(0, Math.min(focus.place, ids.length - 1))
  return { id: ids[place], place, readyAt: byOwner ? 0 : now + SETTLE_MS }
}

/** What the keys 1 to 9 stand for: a card's options, or else its ready replies. */
export const keyedOf = ({ options, replies }: CardView): (CardView['options'][number] & { reply?: true })[] =>
  options.length ? options : replies.map((label) => ({ id: label, label, reply: true }))

export function moveFocus(focus: Focus, ids: string[], by: number): Focus {
  const place = Math.max(0, Math.min(focus.place + by, ids.length - 1))
  return { id: ids[place], place, readyAt: 0 }
}
