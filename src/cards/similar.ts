const FILLER = new Set(
  `a an and are be can could do does for go how i if in is it like me my need now of on or our please shall should so that
   the this to us use want we what when which will with would you your`.split(/\s+/),
)

/** Words, and single characters of the scripts that are written without spaces. */
const termsOf = (text: string) =>
  (text.toLowerCase().match(/[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}]|[\p{L}\p{N}]+/gu) ?? [])
    .filter((term) => !FILLER.has(term))
    .map((term) => term.slice(0, 6))

/**
 * Whether `text` says nothing that `known` does not. "Delete the production bucket?" adds to "Delete the staging
 * bucket?", and a wrong yes here would hide a question.
 */
export function addsNothing(text: string, known: string): boolean {
  const [terms, said] = [termsOf(text), new Set(termsOf(known))]
  return terms.length ? terms.every((term) => said.has(term)) : known.includes(text.trim())
}

export function sharesSubject(one: string, other: string): boolean {
  const said = new Set(termsOf(other))
  return termsOf(one).some((term) => term.length > 3 && said.has(term))
}
