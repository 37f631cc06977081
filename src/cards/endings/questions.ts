import { introducesContent, type Setting, type Verdict } from './setting.ts'

export const COURTESY = 'a closing courtesy'

/** The first rule that fits decides. */
const RULES: (Verdict & { fits: (setting: Setting) => boolean })[] = [
  { ask: false, why: COURTESY, fits: isCourtesy },
  { ask: false, why: 'a question that is content or reported', fits: isContent },
  { ask: false, why: 'a question that the message answers', fits: isAnswered },
  { ask: false, why: 'a rhetorical question', fits: isRhetorical },
  { ask: true, why: 'a question put to the owner', fits: ({ sentence, has }) => has('addressed', sentence.words) },
  { ask: false, why: 'the message says that it needs no reply', fits: ({ released, next }) => released && !!next },
  { ask: false, why: 'a question used as a heading', fits: isHeading },
  { ask: false, why: 'a question followed by its explanation', fits: isExplained },
]

export function judgeQuestion(setting: Setting): Verdict {
  return RULES.find(({ fits }) => fits(setting)) ?? { ask: true, why: 'a question left unanswered' }
}

function isCourtesy({ sentence: { words }, has }: Setting): boolean {
  return has('courtesy', words) && !has('proposal', words) && !/\bbefore i\b|\bor (?:do|is|would)\b/.test(words)
}

function isContent(setting: Setting): boolean {
  const { sentence, previous, leadIn, opener, hasFaq, has } = setting
  const { words, block } = sentence
  if (hasFaq && (block.kind === 'heading' || block.source.startsWith('**'))) return true
  if (previous && has('musing', previous.words)) return true
  if (has('reported', words) && !has('proposal', words)) return true
  const above = leadIn || opener
  if (introducesContent(above, setting)) return !has('proposal', words) || /faq|questions/.test(above)
  const opening = /^(?:.{0,200}:|you [a-z ]{1,12})/.exec(words)?.[0] ?? ''
  return has('musing', opening) || (introducesContent(opening, setting) && !has('proposal', words))
}

function isAnswered(setting: Setting): boolean {
  const { sentence, next, reply, has } = setting
  const { block, words } = sentence
  if (block.kind === 'item' && /\? ?[✅❌✓✔✗]/u.test(block.masked.slice(-8))) return true
  // In a list, a report of work on the same line is the answer: "Docs? Updated.".
  if (block.kind === 'item' && next?.block === block && has('finished', reply) && !has('addressed', words)) return true
  const offersAnswers = next?.block.kind === 'item' && next.block !== block
  if (offersAnswers || has('onlyOwnerAnswers', words) || has('provisional', reply)) return false
  // "Can I delete it? I checked the callers" gives a reason for the proposal, not the owner's answer.
  return has('answer', reply) || (has('finding', reply) && !has('addressed', words))
}

function isRhetorical(setting: Setting): boolean {
  const { sentence, reply, leadIn, beforeQuoted, has } = setting
  if ((!reply && !beforeQuoted) || !has('rhetorical', sentence.words) || has('forOwner', leadIn)) return false
  if (has('explaining', sentence.words)) return !has('provisional', reply)
  return !has('addressed', sentence.words) && !isOpen(setting)
}

function isHeading(setting: Setting): boolean {
  const { block, words } = setting.sentence
  if (!setting.reply || isOpen(setting)) return false
  // Bold alone on a line is also how agents stress a real question, so it counts only as "**Any downsides?**".
  const isBoldTitle = block.source.startsWith('**') && (setting.next?.block === block || words.startsWith('any '))
  return block.kind === 'heading' || block.kind === 'row' || isBoldTitle
}

/** "Will this affect users? Their sessions stay valid." Unlike "Is it in use?", it asks about the agent's own work. */
function isExplained(setting: Setting): boolean {
  const { sentence, next, reply, finished, has } = setting
  if (!reply || isOpen(setting) || next?.block !== sentence.block || sentence.words.includes(' or ')) return false
  // After a colon that follows a description, the question is part of what is described.
  if (
    /^(?:the|it|each) .{1,120}: /.test(sentence.words) &&
    !/^the (?:\w+ )?(?:problem|question|issue|point|catch) /.test(sentence.words)
  )
    return true
  return has('aboutTheWork', sentence.words) && (finished || has('reason', reply) || reply.split(' ').length <= 3)
}

function isOpen({ reply, stopped, has }: Setting): boolean {
  return stopped || has('unsure', reply)
}
