import type { Block } from './blocks.ts'
import { isTaggedRecommended, labelOf, NAMED_OPTION } from './labels.ts'
import type { Phrases } from './phrases/index.ts'
import { type Sentence, wordsOf } from './sentences.ts'

export interface Choices {
  options: string[]
  recommended?: number
}

/** Sibling list items, table rows or named sections. `first` and `last` are block indexes. */
interface Group {
  entries: Block[]
  first: number
  last: number
  named: boolean
}

const MAX_OPTIONS = 12

/** The list, table or run of headings that `ask` chooses from, if there is one. */
export function listedOptions(
  blocks: Block[],
  sentences: Sentence[],
  asks: Sentence[],
  { has }: Phrases,
): Choices | undefined {
  const picks = asks.some(({ words }) => has('pick', words))
  const leadIns = new Map(sentences.map((sentence) => [sentence.blockIndex + 1, sentence]))
  const anchor = asks.findLast(({ words }) => has('pick', words)) ?? asks.at(-1)
  if (!anchor) return undefined
  const distance = ({ first, last }: Group) =>
    first > anchor.blockIndex ? first - anchor.blockIndex - 0.5 : anchor.blockIndex - last
  const group = groupsOf(blocks, has)
    .filter(({ entries }) => entries.length >= 2 && entries.length <= MAX_OPTIONS)
    .sort((a, b) => distance(a) - distance(b))
    .find((group) => offersChoices(group, leadIns.get(group.first), picks, distance(group), anchor, has))
  if (!group) return undefined
  const options = group.entries.map((entry) => labelOf(entry.kind === 'row' ? nameCell(entry) : entry.source))
  if (options.includes('')) return undefined
  const tagged = group.entries.findIndex(
    (entry) =>
      isTaggedRecommended(entry) ||
      /(?<!not )\b(?:i(?:'d)? recommend|recommended|my (?:preference|pick|recommendation)|what i(?:'d| would) (?:do|pick|choose))\b/i.test(
        entry.masked,
      ),
  )
  return tagged < 0 ? { options } : { options, recommended: tagged }
}

function offersChoices(
  { entries, named }: Group,
  leadIn: Sentence | undefined,
  picks: boolean,
  distance: number,
  anchor: Sentence,
  has: Phrases['has'],
): boolean {
  const joinedByOr = entries.some(({ masked }) => /\bor$|^or\b/i.test(masked))
  const questions = entries.filter(({ masked }) => /[?？]/.test(masked)).length
  const completesQuestion = /\b(?:i|to|you|rather|prefer|we):?$/.test(leadIn?.words ?? '') && leadIn?.isQuestion
  if (questions >= 2 && !named && !joinedByOr && !completesQuestion) return false
  if (named || joinedByOr || entries.some(isTaggedRecommended)) return true
  const lead = leadIn?.words ?? ''
  if (entries[0]?.marker === 'task') return false
  if (leadIn === anchor && picks)
    return !/\b(?:following|these|things|steps)\b/.test(lead) || /which|one of|pick|choose/.test(lead)
  // "Want me to merge it? 1. Merge now 2. Wait", but not the plan that a question asks leave for.
  if (leadIn === anchor && anchor.isQuestion && !has('steps', lead))
    return !/\b(?:following|these|this|plan|ahead|proceed|ok|okay|good|right|correct)\b/.test(lead)
  if (has('alternatives', lead) && !/\b(?:tried|failed|considered|ruled out)\b/.test(lead))
    return picks || /\b(?:options|ways|alternatives|choices|either)\b/.test(lead)
  if (!picks || distance > 2) return false
  if (distance === 0.5 && !/[:：]$/.test(lead)) return true
  // A question that spells out its own alternatives is not about the list before it.
  if (/ or (?![2-5b-e]\b)/.test(anchor.words)) return false
  const pointsAtList = /\bwhich\b|\bpick\b|\bchoose\b/.test(anchor.words)
  return entries[0]?.marker === 'letter' || !has('steps', lead) || (pointsAtList && /\bfound\b/.test(lead))
}

function groupsOf(blocks: Block[], has: Phrases['has']): Group[] {
  const named: Group = { entries: [], first: 0, last: 0, named: true }
  const groups: Group[] = []
  let open: Group | undefined
  blocks.forEach((block, index) => {
    const head = open?.entries[0]
    const isNamed = NAMED_OPTION.exec(block.masked)
    const isProseAboutOne =
      block.kind === 'paragraph' &&
      /^\p{Ll}/u.test(block.masked.slice(isNamed?.[0].length)) &&
      !/[-–—:：.)] ?$/.test(isNamed?.[0] ?? '')
    const isNumbered = block.kind === 'heading' && /^\d[.)] /.test(block.masked)
    const isLettered = block.kind === 'heading' && /^[A-H][.):] /.test(block.masked)
    if ((isNamed && !isProseAboutOne && block.kind !== 'row') || isLettered) {
      if (named.entries.push(block) === 1) named.first = index
      named.last = index
    }
    if (open && head && block.indent > head.indent + 1) open.last = index
    else if (
      open &&
      head?.kind === block.kind &&
      head.marker === block.marker &&
      (block.kind !== 'heading' || isNumbered)
    ) {
      open.entries.push(block)
      open.last = index
    } else if (block.kind === 'item' || block.kind === 'row' || isNumbered) {
      open = { entries: [block], first: index, last: index, named: false }
      groups.push(open)
    } else if (head?.kind !== 'heading' || block.kind === 'heading') open = undefined
  })
  if (named.entries.length >= 2) return [named]
  return groups.map((group) => {
    const [header, ...rows] = group.entries
    if (header?.kind !== 'row') return group
    return { ...group, entries: rows, named: has('alternatives', wordsOf(header.masked)) }
  })
}

/** The first cell that is more than a row's number or letter. */
function nameCell({ source }: Block): string {
  const cells = source.split('|').map((cell) => cell.trim())
  return cells.find((cell) => labelOf(cell).length > 1) ?? ''
}
