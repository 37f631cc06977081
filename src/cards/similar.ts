const FILLER = new Set(
  `a an and are be can could do does for go how i if in is it like me my need now of on or our please shall should so that
   the this to us use want we what when which will with would you your`.split(/\s+/),
)

/** Words, and single characters of the scripts that are written without spaces. */
const termsOf = (text: string) =>
  new Set(
    (text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [])
      .filter((term) => !FILLER.has(term))
      .map((term) => term.slice(0, 6)),
  )

/**
 * Whether two wordings ask one thing: all that the shorter one says, the longer one says too. "Delete the
 * staging bucket?" and "Delete the production bucket?" do not, and a wrong yes would hide a question.
 */
export function asksTheSame(one: string, other: string): boolean {
  const [few, many] = [termsOf(one), termsOf(other)].sort((a, b) => a.size - b.size) as [Set<string>, Set<string>]
  if (!few.size) return one.trim() === other.trim()
  return [...few].every((term) => many.has(term))
}
