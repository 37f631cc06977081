import { cut, MASK, type Span, split, without } from './inline.ts'
import { tidy } from './labels.ts'
import { has } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

const OR = /,? (?:or|ou|oder|или|або|oppure|czy|아니면|또는) |[，,]? ?(?:还是|還是)|、?(?:それとも|または)、?/gi
const SPANISH_OR = /,? o /g
const COMMA = /, |、|，/g

/** Openings that frame the alternatives. After a `verb` frame each alternative is a whole action. */
const FRAMES: { verb: boolean; pattern: RegExp }[] = [
  {
    verb: true,
    pattern:
      /^.{0,160}?\b(?:(?:should|shall|can|may|do) (?:i|we)|(?:want|like|prefer|need|tell) (?:me |us )?to|(?:would )?you rather(?: i| we)?|(?:whether|if) (?:to|i should|we should)|prefer (?:that )?i|better to|i (?:can|could)) (?:either |just |instead )?/i,
  },
  {
    verb: false,
    pattern:
      /^.{0,160}?\b(?:(?:do|would|did|whether|if) you(?:'d)? (?:want|like|prefer|mean)|(?:choose|pick|decide|choice)(?: between)?|prefer|want|should (?:[\w\uE000]{1,40} ){1,4}?(?:be|use|return|go|live|default to|run|stay)) (?:either )?/i,
  },
  { verb: false, pattern: /^(?:is|are|was|were) (?:this|that|it|these|they|the [\w\uE000]{1,40}|\uE000{1,80}) /i },
  {
    verb: false,
    pattern:
      /^(?:(?:你|您)?(?:是|希望|想要|想|要|倾向于?)(?:我)?(?:用|使用)?|¿?(?:prefieres|quieres|você prefere|prefere|preferisci|vuoi|tu préfères|préfères-tu|préférez-vous|voulez-vous|veux-tu|soll ich|möchtest du|willst du|вы хотите|хотите)(?: que)? )/i,
  },
]

const VERB =
  /^(?:keep|drop|delete|remove|merge|wait|leave|fix|revert|ship|add|open|push|rebase|squash|skip|hold|stop|continue|update|upgrade|retry|split|go|do|make|start|move|rewrite|patch|pin|accept|approve|reject|cancel|abort|run|deploy|roll|create|rename|replace|stay|stick|switch|just|only|not|take|try|write|use|put|bump|close|commit|overwrite|migrate|build|file|ignore|raise|return|throw|fail|archive|finish|land|let|send|discard)\b/i
const PREPOSITION = /^(?:in|on|to|at|for|as|with|from|by|into|under|per|against|before|after)$/i
const ARTICLE = /^(?:an?|the) /i
const TAIL = / (?:for|in|on|as|when|here|there|before|because|since|so|this time|para|pour|für|для|per)\b.{0,200}$/i
const NO_ALTERNATIVE = /^(?:not|no|something else|anything|so|later)$/i

/** The alternatives that one sentence spells out: "A or B", "A, B, or C". */
export function inlineOptions(sentence: Sentence): string[] {
  if (sentence.plain.length > 400) return []
  const or = sentence.masked.includes('¿') || /\b(?:preferisci|vuoi)\b/.test(sentence.words) ? SPANISH_OR : OR
  const clauses = split(without(sentence, / ?\((?:y|yes)\/no?\)/i), /[:：;] ?| [-–—] |—/g)
  const at = clauses.findIndex(({ masked }) => masked.search(or) >= 0)
  const clause = clauses[at]
  if (!clause) return []
  const offers =
    sentence.isQuestion ||
    has('pick', sentence.words) ||
    /whether|, or (?:tell|say|let)|^(?:tell me|let me know)/.test(sentence.words)
  // "Any errors or warnings?" and "Can you send the key or the token?" are answered with yes or no.
  if (!offers || /\bany\b|^(?:can|could|have|has|do) you (?!want|prefer)/.test(sentence.words)) return []

  const [opening, ...others] = split(without(clause, /[.?!。？]{1,3}[^\p{L}\d\uE000]{0,8}$/u), or)
  if (!opening || others.length === 0) return []
  const first = unframed(opening)
  const rest = others.map((other) => unframed(other, true).span)
  const head = split(first.span, COMMA)
  const isSeries =
    head.length > 1 &&
    head.every(({ masked }) => wordCount(masked) <= 6 && !/^(?:and|but|so|which|then)\b/i.test(masked))
  const isBare = at > 0 && !first.framed
  let parts = [...(isSeries ? head : [first.span]), ...rest]
  if (isSeries && !first.framed && /^(?:which|what|how|where)\b/i.test(first.span.masked)) parts = parts.slice(1)

  const final = parts.at(-1) as Span
  const actions =
    VERB.test(final.masked) ||
    (/, or /.test(clause.masked) && !isSeries) ||
    (first.verb &&
      wordCount(final.masked) > 2 &&
      !ARTICLE.test(final.masked) &&
      !PREPOSITION.test(firstWord(final)) &&
      !final.masked.startsWith(MASK) &&
      /^\p{Ll}/u.test(final.masked) &&
      !TAIL.test(final.masked))
  if (!actions && !isBare) parts = parallel(parts, first.framed && !first.verb)
  const labels = parts.map((part) => tidy(without(part, /(?: on the desk)?,? and I(?:'ll| will).{0,200}$/)))
  if (labels.some((label) => !label || NO_ALTERNATIVE.test(label))) return []
  return actions
    ? labels.map((label, index) => (parts[index]?.masked.startsWith(MASK) ? label : capitalised(label)))
    : labels
}

function unframed(span: Span, atStartOnly = false): { span: Span; framed: boolean; verb: boolean } {
  if (atStartOnly && !/^(?:should|shall|do|would|can|tell|is|whether|if|i |you )/i.test(span.masked))
    return { span, framed: false, verb: false }
  for (const { verb, pattern } of FRAMES) {
    if (pattern.test(span.masked)) return { span: without(span, pattern), framed: true, verb }
  }
  return { span: without(span, /^¿/), framed: false, verb: false }
}

/** Drops the words that the alternatives share: "use Redis or Memcached for this" gives Redis and Memcached. */
function parallel(parts: Span[], startsClean: boolean): Span[] {
  const [first, ...rest] = parts
  let last = rest.pop()
  if (!first || !last) return parts
  const opener = firstWord(last)
  const tail = TAIL.exec(last.masked)
  if (tail) last = cut(last, 0, tail.index)
  const words = split(first, / /g)
  const repeated = words.findLastIndex(
    ({ masked }) =>
      masked.toLowerCase() === opener.toLowerCase() || (ARTICLE.test(`${masked} `) && ARTICLE.test(`${opener} `)),
  )
  const afterVerb =
    words.findLastIndex(({ masked }) => /^(?:use|with|to|in|on|be|it|target|as|at|for|into)$/i.test(masked)) + 1
  const keep =
    repeated >= 0
      ? repeated
      : startsClean
        ? 0
        : afterVerb > 0 && afterVerb < words.length
          ? afterVerb
          : Math.max(0, words.length - wordCount((rest[0] ?? last).masked))
  const head = cut(
    first,
    words.slice(0, keep).reduce((length, word) => length + word.plain.length + 1, 0),
  )
  // "a minor or a major release": the noun belongs to both.
  if (
    /^an? \S+$/i.test(head.masked) &&
    /^an? \S+ \S+$/i.test(last.masked) &&
    /^an? (?:minor|major|patch|hard|soft|public|private|full|partial|new)$/i.test(head.masked)
  )
    last = cut(last, 0, last.masked.lastIndexOf(' '))
  return [head, ...rest, last].map((part) => without(part, /^an? /i))
}

const firstWord = ({ masked }: Span) => masked.split(' ', 1)[0] ?? ''
const wordCount = (text: string) => text.split(' ').length
const capitalised = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
