import { cut, MASK, type Span, split, without } from './inline.ts'
import { tidy } from './labels.ts'
import type { Phrases } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'

const OR =
  /,? (?:or|ou|oder|или|або|oppure|czy|아니면|또는) |[，,]? ?(?:还是|還是)|、?(?:それとも|または)、?| ?と ?(?=.{1,40}(?:の|、|では?)どちら)/gi
const SPANISH_OR = /,? o /g
const COMMA = /, |、|，/g
const CLAUSE = /[:：;] ?| [-–—] |—/g
const CLOSING = / ?(?:の|、|では?)どちら.*|[.?!。？]{1,3}[^\p{L}\d\uE000]{0,8}$/u
/** "Which environment should I seed, staging or preview?" */
const OPEN_QUESTION = /^(?:which|what|how|where|who|when)\b[^,]{0,120}, /i
const PROMISE = /(?: on the desk)?,? and I(?:['’]ll| will).{0,200}$/

/** Openings that frame the alternatives. After a `verb` frame comes an action, after the others a thing. */
const FRAMES: { verb: boolean; pattern: RegExp }[] = [
  { verb: true, pattern: /^.{0,160}?\b(?:should|shall|can|may|do) (?:i|we) (?:either |just |instead )?/i },
  { verb: true, pattern: /^.{0,160}?\b(?:want|like|prefer|need|tell) (?:me |us )?to (?:either |just )?/i },
  { verb: true, pattern: /^.{0,160}?\b(?:you rather(?: i| we)?|prefer (?:that )?i|better to|options are to) /i },
  { verb: true, pattern: /^.{0,160}?\b(?:whether|if) (?:to|i should|we should) /i },
  { verb: true, pattern: /^.{0,160}?\b(?:(?:i|we) (?:can|could)(?: either)?|either (?:i|we)) /i },
  {
    verb: false,
    pattern: /^.{0,160}?\b(?:want|like|prefer|meant?|(?:choose|pick|decide|choice)(?: between)?) (?:either )?/i,
  },
  { verb: false, pattern: /^.{0,160}?\bshould (?:\S{1,40} ){1,4}?(?:be|use|return|go|live|default to|run|stay) /i },
  { verb: false, pattern: /^(?:is|are|was|were) (?:this|that|it|these|they|the \S{1,40}|\uE000{1,80}) /i },
  { verb: false, pattern: /^(?:(?:你|您)?(?:是|希望|想要|想|要|倾向于?)我?(?:使?用)?|使?用)/ },
  {
    verb: false,
    pattern: /^¿?(?:prefieres|quieres|(?:você )?(?:prefere|quer)|preferisci|vuoi|(?:вы )?хотите)(?: que)? /i,
  },
  {
    verb: false,
    pattern:
      /^(?:dois-je|faut-il|tu préfères|préfères-tu|préférez-vous|voulez-vous|veux-tu|soll ich|(?:möchtest|willst) du) /i,
  },
]
const REFRAMED = /^(?:should|shall|do|would|can|tell|is|whether|if|i|we|you|prefieres|prefere|soll) /i

const VERB =
  /^(?:keep|drop|delete|remove|merge|wait|leave|fix|revert|ship|add|open|push|rebase|squash|skip|hold|stop|continue|update|upgrade|retry|split|go|do|make|start|move|rewrite|patch|pin|accept|approve|reject|cancel|abort|run|deploy|roll|create|rename|replace|stay|stick|switch|just|only|not|take|try|write|use|put|bump|close|commit|overwrite|migrate|build|file|ignore|raise|return|throw|fail|archive|finish|land|let|send|discard)\b/i
/** Russian and Romance actions, which have no frame to tell them by. */
const INFINITIVE =
  /^(?:\p{Ll}{2,14}(?:ть|ти|ться)|\p{Ll}{2,14}-l[ao]s?|(?:lo|la|los|las|je|on|que) \p{Ll}{2,14})(?!\p{L})/u
const PREPOSITION = /^(?:in|on|to|at|for|as|with|from|by|into|under|per|against|before|after)\b/i
const ARTICLE = /^(?:an?|the)(?: |$)/i
const LEADS_TO_THING = /^(?:use|with|to|in|on|be|it|target|as|at|for|into|run)$/i
const SHARED_TAIL = / (?:for|in|on|as|when|here|there|before|because|since|so|this time|para|pour|für|для|per)\b.*/i
const KIND = /^an? (?:minor|major|patch|hard|soft|public|private|full|partial|new)$/i
const NO_ALTERNATIVE = /^(?:not|no|something else|anything|so)$/i

/** The alternatives written in an ask, or in the sentence beside one that asks for a pick. */
export function spelledOut(sentences: Sentence[], asks: Sentence[], { has }: Phrases): string[] {
  const pick = asks.find(({ words }) => has('pick', words))
  const at = pick ? sentences.indexOf(pick) : Number.NaN
  const beside = [sentences[at - 1], sentences[at + 1]].flatMap((sentence) =>
    sentence && /\beither\b|^(?:i|we) (?:can|could) |\boptions?\b/.test(sentence.words) ? [sentence] : [],
  )
  return (
    [...asks.filter((ask) => offersChoice(ask, has)), ...beside].map(alternativesIn).find(({ length }) => length > 1) ??
    []
  )
}

function offersChoice({ words, isQuestion }: Sentence, has: Phrases['has']): boolean {
  // "Any errors or warnings?" and "Can you send the key or the token?" are answered with yes or no.
  if (/\bany\b|^(?:can|could|have|has|do) you (?!want|prefer)/.test(words)) return false
  return (
    isQuestion ||
    has('pick', words) ||
    /whether|, or (?:tell|say|let)|^(?:tell me|let me know)|: [^:]{1,40} or /.test(words)
  )
}

/** "A or B", "A, B, or C". */
function alternativesIn(sentence: Sentence): string[] {
  if (sentence.plain.length > 400) return []
  const or = separatorIn(sentence)
  const clauses = split(without(sentence, / ?\((?:y|yes)\/no?\)/i), CLAUSE)
  const whole = clauses.find(({ masked }) => masked.search(or) >= 0)
  if (!whole) return []
  const shortened = without(whole, OPEN_QUESTION)
  const clause = shortened.masked.search(or) >= 0 ? shortened : whole
  const [opening, ...others] = split(without(clause, CLOSING), or)
  if (!opening || others.length === 0) return []

  const first = unframed(opening)
  const series = split(first, COMMA)
  const isSeries =
    series.length > 1 && series.every(({ masked }) => /^(?!(?:and|but|so|which|then) )(?:\S+ ){0,5}\S+$/i.test(masked))
  const rest = others.map((other) =>
    REFRAMED.test(other.masked) ? unframed(other) : without(other, /^(?:just|simply|rather|instead) /i),
  )
  const parts = [...(isSeries ? series : [first]), ...rest]
  const areActions =
    isAction(rest.at(-1) ?? first, first.frame === 'verb') || (!isSeries && /, or /.test(clause.masked))
  const standAlone = first.frame === 'none' && clause !== clauses[0]
  const labels = (areActions || standAlone ? parts : parallel(parts, first.frame === 'thing')).map((part) => {
    const label = tidy(without(part, PROMISE))
    return areActions && !part.masked.startsWith(MASK) ? label.charAt(0).toUpperCase() + label.slice(1) : label
  })
  return labels.some((label) => !label || NO_ALTERNATIVE.test(label)) ? [] : labels
}

function separatorIn({ masked, words }: Sentence): RegExp {
  if (/¿|\b(?:preferisci|vuoi)\b/i.test(masked)) return SPANISH_OR
  return /\b(?:choose|pick|decide) between /.test(words) && !words.includes(' or ') ? /,? and (?!I\b)/g : OR
}

function unframed(span: Span): Span & { frame: 'verb' | 'thing' | 'none' } {
  const frame = FRAMES.find(({ pattern }) => pattern.test(span.masked))
  if (!frame) return { ...without(span, /^(?:¿|(?:we|i|either) )/i), frame: 'none' }
  return { ...without(span, frame.pattern), frame: frame.verb ? 'verb' : 'thing' }
}

function isAction({ masked }: Span, afterVerbFrame: boolean): boolean {
  if (VERB.test(masked) || INFINITIVE.test(masked)) return true
  if (!afterVerbFrame || !/^\p{Ll}/u.test(masked) || ARTICLE.test(masked) || PREPOSITION.test(masked)) return false
  return (
    /^\S+ (?:it|them|the|an?|this|that|those|everything)\b/.test(masked) ||
    (wordCount(masked) > 2 && !SHARED_TAIL.test(masked))
  )
}

/** Drops the words that the alternatives share: "use Redis or Memcached for this" gives Redis and Memcached. */
function parallel(parts: Span[], afterThingFrame: boolean): Span[] {
  const [first, ...middle] = parts
  const final = middle.pop()
  if (!first || !final) return parts
  let last = without(final, SHARED_TAIL)
  const words = split(first, / /g)
  const skipped = words.slice(0, startOfAlternative(words, middle[0] ?? last, afterThingFrame))
  const head = cut(
    first,
    skipped.reduce((length, word) => length + word.plain.length + 1, 0),
  )
  // "a minor or a major release": the noun belongs to both.
  if (KIND.test(head.masked) && /^an? \S+ \S+$/i.test(last.masked)) last = without(last, / \S+$/)
  return [head, ...middle, last].map((part) =>
    without(part, /^(?:an?|shown|stored|called|named|kept|sent|displayed) /i),
  )
}

/** Where, in the words before "or", the counterpart of `sibling` begins. */
function startOfAlternative(words: Span[], sibling: Span, afterThingFrame: boolean): number {
  const opener = sibling.masked.split(' ', 1)[0]?.toLowerCase() ?? ''
  const repeated = words.findLastIndex(
    ({ masked }) => masked.toLowerCase() === opener || (ARTICLE.test(masked) && ARTICLE.test(opener)),
  )
  if (repeated >= 0) return repeated
  const surplus = words.length - wordCount(sibling.masked)
  const leader = words.slice(0, -1).findLastIndex(({ masked }) => LEADS_TO_THING.test(masked))
  if (leader >= 0) return PREPOSITION.test(opener) ? leader : leader + 1
  return afterThingFrame && surplus <= 1 ? 0 : Math.max(0, surplus)
}

function wordCount(text: string): number {
  return text.split(' ').length
}
