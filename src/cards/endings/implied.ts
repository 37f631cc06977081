import type { Cue } from './phrases/index.ts'
import type { Sentence } from './sentences.ts'
import { introducesContent, type Setting, standing, type Verdict } from './setting.ts'

/** An agent that asks indirectly does so at the end, and a long summary shows any two signs by chance. */
const CLOSING_SENTENCES = 3
/** In the order in which their sentences make a good heading. */
const SIGNS: Cue[] = ['ownersSay', 'undecided', 'heldBack', 'contingent']

/**
 * An ask that no one phrase states. There are endless ways to word one, but they share four signs: the owner has
 * a say, something is undecided or missing, the agent holds something back, and the next step has a condition.
 * Two of them make an ask, unless a report of finished work comes after them.
 */
export function impliedAsks(settings: Setting[]): (Verdict & { sentence: Sentence })[] {
  const closing = afterLastResult(settings.slice(-CLOSING_SENTENCES)).filter(({ setting }) => isOwnStatement(setting))
  const showing = (sign: Cue) =>
    closing.findLast(({ setting, words }) => standing(sign, words, setting) !== undefined)?.setting
  const [owner, undecided, heldBack, contingent] = SIGNS.map(showing)
  const shown = [owner, undecided, heldBack, contingent].filter((setting) => setting !== undefined)
  const [first] = shown
  if (!first || shown.length < 2 || first.released) return []
  // "I'll keep the alias until the next release" is only a plan.
  if (!owner && !undecided && !first.stopped) return []
  // "PRs cannot merge without approval" describes a rule: the agent is no party to it.
  const isParty = heldBack || (owner && undecided) || shown.some(({ sentence }) => /\b(?:i|me)\b/.test(sentence.words))
  if (!isParty) return []
  if (closing.some(({ setting, words }) => setting.has('carriesOn', words))) return []
  return [{ ask: true, why: 'work held for something that the owner has to settle', sentence: first.sentence }]
}

/** "I wasn't sure, so I tested both, and it is fixed": a doubt that comes before a result has been dealt with. */
function afterLastResult(settings: Setting[]): { setting: Setting; words: string }[] {
  let open: { setting: Setting; words: string }[] = []
  for (const setting of settings) {
    const { words } = setting.sentence
    const ends = setting.matchesOf('finished', words).map((match) => match.index + match.text.length)
    if (ends.length > 0) open = []
    open.push({ setting, words: words.slice(Math.max(0, ...ends)) })
  }
  return open
}

function isOwnStatement(setting: Setting): boolean {
  const { sentence, leadIn, has } = setting
  if (sentence.isQuestion || introducesContent(leadIn, setting)) return false
  return !has('cancel', sentence.words) && !has('optional', sentence.words)
}
