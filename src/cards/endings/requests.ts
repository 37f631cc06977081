import { introducesContent, type Setting, standing, type Verdict } from './setting.ts'

/** Judges a sentence that is no question. Undefined where nothing in it looks like a request. */
export function judgeStatement(setting: Setting): Verdict | undefined {
  const { sentence, next, leadIn, has } = setting
  const { words } = sentence
  const firm = standing('request', words, setting)
  const phrase = firm ?? weakRequest(setting)
  if (phrase === undefined) return undefined
  const no = (reason: string) => ({ ask: false, why: `"${phrase}" ${reason}` })
  const titlesEmptySection = words.length < 30 && /^(?:none|nothing|n\/a)\W{0,2}$/.test(next?.words ?? '')
  if (titlesEmptySection || has('cancel', words)) return no('asks for nothing now')
  if (!firm && (has('optional', words) || has('courtesy', words))) return no('is optional')
  if (introducesContent(leadIn, setting)) return no('is in a list of content')
  if (isInstruction(setting, phrase)) return no('is a step of some instructions')
  if (has('plan', leadIn) && !has('forOwner', leadIn) && !has('personal', words)) return no("is the agent's own step")
  return { ask: true, why: `${firm ? 'a request to the owner' : 'unfinished work and a request'}: "${phrase}"` }
}

/** "Choose a role", as one step among others, tells how to use something. It is an ask only if it names the agent. */
function isInstruction({ sentence, previous, leadIn, stopped, has }: Setting, phrase: string): boolean {
  const { words, block } = sentence
  if (stopped || !/^(?:choose|pick|select|confirm|approve|type) /.test(phrase) || /\b(?:i|me)\b|:$/.test(words))
    return false
  const isListed = block.kind === 'item' && leadIn !== ''
  const isStep = isListed && !has('forOwner', leadIn) && (block.marker === 'number' || has('finished', leadIn))
  const follows = words.startsWith('then ') && !!previous
  const opening = words.slice(0, Math.max(0, words.indexOf(': ')))
  return isStep || follows || has('content', opening)
}

/** "Run the tests" is advice after finished work, and a request from an agent that is stuck. */
function weakRequest(setting: Setting): string | undefined {
  const { sentence, stopped, released, finished } = setting
  const { words } = sentence
  if (released) return undefined
  if (stopped) return standing('likelyRequest', words, setting) ?? standing('softRequest', words, setting)
  return finished ? undefined : standing('likelyRequest', words, setting)
}
