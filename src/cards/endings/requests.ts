import { has } from './phrases/index.ts'
import { introducesContent, type Setting, standing, type Verdict } from './setting.ts'

/** Judges a sentence that is no question. Undefined where nothing in it looks like a request. */
export function judgeStatement(setting: Setting): Verdict | undefined {
  const { sentence, next, leadIn } = setting
  const { words } = sentence
  const firm = standing('request', words)
  const phrase = firm ?? weakRequest(setting)
  if (phrase === undefined) return undefined
  const no = (reason: string) => ({ ask: false, why: `"${phrase}" ${reason}` })
  const titlesEmptySection = words.length < 30 && /^(?:none|nothing|n\/a)\W{0,2}$/.test(next?.words ?? '')
  if (titlesEmptySection || has('cancel', words)) return no('asks for nothing now')
  if (!firm && (has('optional', words) || has('courtesy', words))) return no('is optional')
  if (introducesContent(leadIn)) return no('is in a list of content')
  if (has('plan', leadIn) && !has('forOwner', leadIn) && !has('personal', words)) return no("is the agent's own step")
  return { ask: true, why: `${firm ? 'a request to the owner' : 'unfinished work and a request'}: "${phrase}"` }
}

/** "Run the tests" is advice after finished work, and a request from an agent that is stuck. */
function weakRequest({ sentence: { words }, stopped, released, finished }: Setting): string | undefined {
  if (released) return undefined
  if (stopped) return standing('likelyRequest', words) ?? standing('softRequest', words)
  return finished ? undefined : standing('likelyRequest', words)
}
