export type CardKind =
  'picker' | 'permission' | 'plan' | 'prose' | 'ask' | 'blocked' | 'approval' | 'hold' | 'alert' | 'collision'
export type CardStatus = 'open' | 'answered' | 'relayed' | 'dropped'

export const TRANSITIONS: Record<CardStatus, CardStatus[]> = {
  open: ['answered', 'dropped'],
  // An answer is dropped when the window turns out to have been first.
  answered: ['relayed', 'dropped'],
  relayed: [],
  dropped: [],
}

export interface Option {
  id: string
  label: string
  /** The label before redaction, where that differs. Kept only until the answer is delivered. */
  exact?: string
  description?: string
  recommended?: boolean
  /** Its place among the asker's own options, before the recommended one was put first. */
  place?: number
}

/** What a standing rule made from a card would cover. */
export interface Scope {
  kind: string
  /** Empty when it is the same from anywhere. */
  repository: string
  /** Opaque: equal for two cards about the same thing. */
  target: string
  /** The end of "whenever NAME …". */
  label: string
  irreversible: boolean
}

export interface Answer {
  /** Option ids. Empty when the owner answered in their own words. */
  choices: string[]
  text?: string
  /** Where it was given, for the log and the relay: "on the desk", "by rule R-2". */
  via: string
}

/**
 * How the answer gets back: through the hook that waits on the session's dialog, as mail, by the feature that raised
 * the card, or not at all, because only the session's own window can take it.
 */
export type CardRoute = 'dialog' | 'mail' | 'feature' | 'window'

export interface Card {
  seq: number
  id: string
  kind: CardKind
  status: CardStatus
  route: CardRoute
  session: number
  company: string
  critical: boolean
  question: string
  /** Markdown. */
  context: string
  options: Option[]
  multi: boolean
  /** The turn of its session that raised it. */
  turn: number
  /** The key of the tool call whose dialog it stands for, and the hook request that waits on it. */
  call: string | null
  request: string | null
  /** Its place among the questions of one picker. */
  part: number
  subagent: boolean
  /** The answer has been handed to the dialog, which may still have closed first. */
  handed: boolean
  /** Belongs to the feature that raised the card. */
  data: string | null
  /** Given by the gate. Any other card's scope is its own words. */
  scopes: Scope[]
  /** One rule for all such, which the card offers. */
  offer: Scope | null
  answer: Answer | null
  reason: string | null
  createdAt: number
  closedAt: number | null
}

export type Draft = Pick<Card, 'kind' | 'route' | 'question'> &
  Partial<
    Pick<
      Card,
      | 'critical'
      | 'context'
      | 'options'
      | 'multi'
      | 'call'
      | 'request'
      | 'part'
      | 'subagent'
      | 'data'
      | 'createdAt'
      | 'scopes'
      | 'offer'
    >
  > & {
    /** Found when its session was adopted, so nobody is notified. */
    quiet?: boolean
  }

const MARK = /\s*\(recommended\)\s*$/i

/** Numbers an asker's options, the recommended one first. */
export function numbered(given: { label: string; description?: string }[], recommended?: number): Option[] {
  const marked = given.findIndex(({ label }) => MARK.test(label))
  const first = marked >= 0 ? marked : recommended
  const options = given
    .map(({ label, description }, place) => ({ label, description, place, recommended: place === first || undefined }))
    .sort((a, b) => Number(b.place === first) - Number(a.place === first))
  // With the labels "2" and "4", the choice "2" must not name two options.
  const clash = options.some(
    ({ label }, index) => /^\d+$/.test(label) && Number(label) <= options.length && Number(label) !== index + 1,
  )
  return options.map((option, index) => ({ id: `${clash ? 'o' : ''}${index + 1}`, ...option }))
}

export const withoutMark = (label: string): string => label.replace(MARK, '')

export const chosen = ({ options, answer }: Card): Option[] => options.filter(({ id }) => answer?.choices.includes(id))

/** The answer as the owner gave it. */
export const answerText = (card: Card): string =>
  [...chosen(card).map(({ label, exact }) => exact ?? label), card.answer?.text].filter(Boolean).join(', ')
