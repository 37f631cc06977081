import { plainOf, type Span } from './inline.ts'

export interface Block extends Span {
  /** `quoted` is a code block or a block quote: shown by the agent, not said by it. Its text is empty. */
  kind: 'paragraph' | 'heading' | 'item' | 'row' | 'quoted'
  /** The Markdown without its marker. A row's cells are still separated by `|`. */
  source: string
  indent: number
  marker?: 'bullet' | 'number' | 'letter' | 'task'
}

const FENCE = /^(?:[-*+] |\d{1,3}[.)] )?(`{3,}|~{3,})/
const RULE = /^[-*_=|:─━ ]{3,}$/
const MARKERS: [Block['kind'], Block['marker'], RegExp][] = [
  ['heading', undefined, /^#{1,6} +/],
  ['item', 'task', /^[-*+] \[[ xX]\] +/],
  ['item', 'bullet', /^(?:[-*+•–] +|・)/],
  ['item', 'number', /^(?:\*\*)?(?:[([]?\d{1,2}[.)\]](?:\*\*)? +|（?\d{1,2}[、）．] *|[①-⑨] *|\d\uFE0F?\u20E3 *)/],
  [
    'item',
    'letter',
    /^(?:\*\*)?(?:[([]?[A-Ha-hА-Га-г][.)\]](?:\*\*)? +|[A-H](?:\*\*)?(?:[:：、）]| [-–—])(?:\*\*)? *)/,
  ],
]

/**
 * Splits a message into blocks, a line at a time. A Markdown parser would miss the lists that agents
 * write outside the standard (`A)`, `1、`), and would not promise linear time.
 */
export function blocksOf(text: string): Block[] {
  const blocks: Omit<Block, keyof Span>[] = []
  let fence = ''
  let afterBlank = true
  let inAlert = false
  for (const raw of text.replaceAll('\t', '    ').split('\n')) {
    let line = raw.trim()
    const indent = raw.length - raw.trimStart().length
    const last = blocks.at(-1)
    const quote = () => {
      if (last?.kind !== 'quoted') blocks.push({ kind: 'quoted', source: '', indent })
    }
    if (fence) {
      if (line.startsWith(fence) && /^(?:`+|~+)$/.test(line)) fence = ''
      continue
    }
    // GitHub's alerts look like quotes but are the author's own words.
    const opensAlert = /^> ?\[!(?:NOTE|TIP|IMPORTANT|WARNING|CAUTION)\]$/.test(line)
    inAlert = opensAlert || (inAlert && line.startsWith('>'))
    if (inAlert) line = opensAlert ? '' : line.slice(1).trim()
    if (!line || RULE.test(line)) {
      afterBlank = true
      continue
    }
    const opening = FENCE.exec(line)
    const marked = MARKERS.find(([, , pattern]) => pattern.test(line))
    const underItem = last !== undefined && (last.kind === 'item' || (last.kind === 'paragraph' && last.indent > 0))
    if (opening?.[1] && !line.includes('```', opening[0].length)) {
      fence = opening[1]
      quote()
    } else if (line.startsWith('>')) quote()
    else if (indent >= 4 && !underItem && (last?.kind === 'quoted' || (afterBlank && !marked))) quote()
    else if (marked) {
      const [kind, marker, pattern] = marked
      const prefix = pattern.exec(line)?.[0] ?? ''
      const boldStaysOpen = prefix.split('**').length === 2
      blocks.push({ kind, marker, indent, source: (boldStaysOpen ? '**' : '') + line.slice(prefix.length) })
    } else if (line.startsWith('|')) blocks.push({ kind: 'row', indent, source: line.slice(1) })
    else if (last && !afterBlank && isWrapped(last.kind, line, indent)) last.source += ` ${line}`
    else blocks.push({ kind: 'paragraph', indent, source: line })
    afterBlank = false
  }
  return blocks.map((block) => ({ ...block, ...plainOf(block.source) }))
}

function isWrapped(previous: Block['kind'], line: string, indent: number): boolean {
  return /^\p{Ll}/u.test(line) && (previous === 'paragraph' || (previous === 'item' && indent > 0))
}
