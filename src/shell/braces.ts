const MOST_ALTERNATIVES = 64

/** The alternatives of one brace expression, as source text. Undefined when there are too many to list. */
export function alternativesOf(braces: string): string[] | undefined {
  const inner = braces.slice(1, -1)
  const range = /^(\d{1,9})\.\.(\d{1,9})$/.exec(inner)
  if (range) {
    const [from, to] = [Number(range[1]), Number(range[2])]
    const length = Math.abs(to - from) + 1
    if (length > MOST_ALTERNATIVES) return undefined
    const width = inner.startsWith('0') ? (range[1] as string).length : 0
    return Array.from({ length }, (_, step) => String(from + Math.sign(to - from) * step).padStart(width, '0'))
  }
  const alternatives = ['']
  let depth = 0
  for (const character of inner) {
    if (character === '{') depth++
    if (character === '}') depth--
    if (character === ',' && depth === 0) alternatives.push('')
    else alternatives[alternatives.length - 1] += character
  }
  return alternatives.length > 1 && alternatives.length <= MOST_ALTERNATIVES ? alternatives : undefined
}
