/** Two strings of one length, so that a position found in `masked` cuts `plain`. */
export interface Span {
  /** For display: the text without Markdown. */
  plain: string
  /** For matching: code, URLs and quotations are blanked with `MASK`. */
  masked: string
}

export const MASK = '\uE000'

// Every repetition is bounded or stops at its own opener, which keeps the scan linear.
const CODE_OR_URL = /```([^`]{1,400})```|``(.{1,200}?)``|`([^`]{1,400})`|(https?:\/\/[^\s<>)，。？]{0,2000}[\w/=&#-])/g
const LINK = /!?\[([^[\]]{0,200})\]\([^()\s]{0,2000}\)/g
const ITALIC_QUOTATION =
  /(?<=\b(?:reads|says|shows|asks|now|titled|called|to|with):? )[*_]([A-Z][^*_]{1,200}\?)[*_](?![*_])/g
const EMPHASIS = /\*{2,3}|~~|(?<![\w*])[*_]{1,2}(?=[\p{L}¿])|(?<=[\p{L}?.!:)])[*_]{1,2}(?![\w*])/gu
const QUOTATION =
  /"[^"]{1,400}"|„[^„“”]{1,400}[“”]|“[^“”]{1,400}”|«[^«»]{1,400}»|「[^「」]{1,400}」|『[^『』]{1,400}』|‘[^‘’]{1,400}’|(?<![\p{L}\d\uE000])'\p{L}(?:[^']|(?<=\p{L})'(?=\p{L})){1,200}'(?!\p{L})/gu

export function plainOf(markdown: string): Span {
  const source = markdown
    .replace(/\s+/g, ' ')
    .replace(LINK, (_, title: string) => (title.includes('?') ? `“${title}”` : title))
    .replace(ITALIC_QUOTATION, '“$1”')
    .trim()
  let plain = ''
  let masked = ''
  let at = 0
  const addProse = (end: number) => {
    const prose = source.slice(at, end).replace(EMPHASIS, '')
    plain += prose
    masked += prose
  }
  for (const match of source.matchAll(CODE_OR_URL)) {
    addProse(match.index)
    const literal = match[1] ?? match[2] ?? match[3] ?? match[0]
    plain += literal
    masked += MASK.repeat(literal.length)
    at = match.index + match[0].length
  }
  addProse(source.length)
  return { plain, masked: masked.replace(QUOTATION, maskQuotation) }
}

/** A quotation that closes its sentence leaves a full stop, so that the next sentence stands alone. */
function maskQuotation(quotation: string, at: number, text: string): string {
  const end = at + quotation.length
  const closes = /[.?!]/.test(quotation.at(-2) ?? '') && /^ \p{Lu}/u.test(text.slice(end, end + 2))
  return MASK.repeat(quotation.length - 1) + (closes ? '.' : MASK)
}

export function cut(span: Span, start: number, end?: number): Span {
  return { plain: span.plain.slice(start, end), masked: span.masked.slice(start, end) }
}

export function trimmed(span: Span): Span {
  return cut(span, span.masked.length - span.masked.trimStart().length, span.masked.trimEnd().length)
}

/** Splits where `separator` (a global pattern) matches outside code and quotations. */
export function split(span: Span, separator: RegExp): Span[] {
  const parts: Span[] = []
  let at = 0
  for (const match of span.masked.matchAll(separator)) {
    parts.push(cut(span, at, match.index))
    at = match.index + match[0].length
  }
  return [...parts, cut(span, at)].map(trimmed).filter((part) => part.plain)
}

/** Removes the first match of `pattern` outside code and quotations. */
export function without(span: Span, pattern: RegExp): Span {
  const match = pattern.exec(span.masked)
  if (!match) return span
  const [before, after] = [cut(span, 0, match.index), cut(span, match.index + match[0].length)]
  return trimmed({ plain: before.plain + after.plain, masked: before.masked + after.masked })
}
