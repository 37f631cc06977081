import { plainOf, type Span, split, without } from './inline.ts'

const RECOMMENDED =
  '(?:(?:my |strongly )?recommend(?:ed|ation)|preferred|suggested|my (?:pick|preference|choice|vote)|recomendad[oa]|recommandée?|empfohlen|consigliat[oa]|рекоменду[а-я]{1,5}|推荐|推薦|推奨|おすすめ|추천|권장)'
const RECOMMENDED_TAG = new RegExp(
  ` ?(?:[(（[](?:[^()（）]{0,40}[,;] )?${RECOMMENDED}[^()（）]{0,60}[)）\\]]|[-–—,←] ?${RECOMMENDED}\\.?$|^${RECOMMENDED}: ?|⭐)`,
  'i',
)

/** "Option 1 -", "Plan B:", "方案一：". The group is the option's own number or letter. */
export const NAMED_OPTION =
  /^(?:option|approach|alternative|choice|path|plan|opción|opção|opzione|variante|вариант|方案|选项|選択肢|案|옵션|방법) ?([1-9A-H一二三四А-Г])(?![\p{L}\d]) ?(?:[-–—:：.)] ?)?/iu

const EXPLANATION = /: |：| [-–—] |—|(?<!\be\.g|\bi\.e|\bvs)\. |。| → /g
const TRAILING = /(?:[,，;]? (?:or|o|ou|oder|или))?[ ,;:.?!，。？；]{0,4}$/i
const MAX_LABEL = 120

export function isTaggedRecommended({ masked }: Span): boolean {
  return RECOMMENDED_TAG.test(masked)
}

/** A choice's name: its bold opening if it has one, else its words up to the explanation. */
export function labelOf(markdown: string): string {
  const bold = /^\*\*(.{1,200}?)\*\*(?= ?(?:$|[-–—:：(（.,])|(?<=[.:]\*\*) )/.exec(markdown)?.[1]
  return (bold && nameIn(plainOf(bold))) || nameIn(plainOf(markdown))
}

function nameIn(span: Span): string {
  const named = without(
    without(without(span, RECOMMENDED_TAG), NAMED_OPTION),
    /^(?:(?:[A-H]|\d)[.):] |(?:either|or),? )/i,
  )
  const [name] = split(named, EXPLANATION)
  return name ? tidy(name) : ''
}

/** Drops closing punctuation, a closing aside and any recommendation tag. */
export function tidy(span: Span): string {
  const label = without(without(without(span, RECOMMENDED_TAG), TRAILING), /(?: \(|（)[^()（）]{1,120}[)）]$/)
  return shorten(label.plain, MAX_LABEL)
}

export function shorten(text: string, limit: number): string {
  return text.length <= limit
    ? text
    : `${text
        .slice(0, limit - 1)
        .replace(/[\uD800-\uDBFF]$/, '')
        .trimEnd()}…`
}
