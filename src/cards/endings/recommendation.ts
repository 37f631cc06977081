import type { Phrases } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

const ORDINALS = ['first', 'second', 'third', 'fourth']
const REFERENCE = /(?:^|[^\p{L}\d.'’])([1-9]|[A-H]|[b-h]|a(?=[).,]))(?![A-Za-z\d]|\.\d)/u

/** The option that a sentence such as "I'd go with B" names by label, number, letter or position. */
export function recommendedIn(sentences: Sentence[], options: string[], { matchesOf }: Phrases): number | undefined {
  for (const { words, plain } of sentences) {
    const [cue] = matchesOf('recommends', words)
    if (
      !cue ||
      /(?:not|never) $/.test(words.slice(0, cue.index)) ||
      /^ against/.test(words.slice(cue.index + cue.text.length))
    )
      continue
    const lower = plain.toLowerCase()
    const from = Math.max(0, lower.indexOf(cue.text.split(' ').at(-1) ?? ''))
    for (const text of [plain.slice(from), plain.slice(0, from)]) {
      const index = earliestMention(text, options)
      if (index !== undefined) return index
    }
  }
  return undefined
}

function earliestMention(text: string, options: string[]): number | undefined {
  const lower = text.toLowerCase()
  const mentions = options.flatMap((label, index) => {
    const names = [label.toLowerCase(), `the ${ORDINALS[index] ?? `${index + 1}th`}`]
    if (index === 0) names.push('the former')
    if (index === options.length - 1) names.push('the latter', 'the last')
    return names.map((name) => ({ index, at: lower.indexOf(name) }))
  })
  const reference = REFERENCE.exec(text)
  if (reference?.[1]) {
    const index = /\d/.test(reference[1]) ? Number(reference[1]) - 1 : reference[1].toUpperCase().charCodeAt(0) - 65
    mentions.push({ index, at: reference.index + 1 })
  }
  return mentions.filter(({ at, index }) => at >= 0 && index < options.length).sort((a, b) => a.at - b.at)[0]?.index
}
