import type { Happening, SessionEvent, SessionFacts } from '../../sessions/events.ts'
import type { Variable } from '../engine.ts'
import { NEXT_TURN } from '../hooks-only.ts'
import { textAt } from '../lenient.ts'
import { memoryOf } from './memory.ts'
import { type Payload, readPayload } from './payload.ts'
import { windowIn } from './script.ts'
import { callIn, dialogOf, isDialogOf, picksIn, SUBAGENT } from './tools.ts'

/** Mail that keeps a turn going comes back as a prompt, as do Gemini CLI's own nudges. */
const MACHINE_PROMPT = /^\s*(\[rostrum\]|System:|Please continue\.$)/
const NOTHING_SAID = '[no response text]'
/** The events whose reply surely reaches the model. That of a session's start is dropped after `/clear`. */
const HEARD = ['BeforeAgent', 'AfterTool', 'AfterAgent']

function happeningOf(payload: Payload): Happening {
  const { hook_event_name: name, source, reason, details } = payload
  const memory = memoryOf(payload.session_id)
  const { calls } = memory
  const call = payload.tool_name === undefined ? undefined : callIn(payload)

  if (call && name === 'BeforeTool') {
    calls.begin(call, () => dialogOf(call, payload))
    return { type: 'tool.before', call }
  }
  if (call && name === 'AfterTool') {
    calls.end(call)
    const picks = call.tool.kind === 'picker' ? picksIn(payload.tool_response, call.tool.questions) : undefined
    return { type: 'tool.after', call, failed: Boolean(payload.tool_response.error), picks }
  }
  if (payload.notification_type === 'ToolPermission') {
    const words = details.type === 'ask_user' ? undefined : (textAt(details, 'title') ?? 'Tool permission requested')
    return calls.dialog((open) => isDialogOf(details, open), words)
  }
  switch (name) {
    case 'SessionStart':
      return { type: 'session.start', source: source === 'resume' || source === 'clear' ? source : 'new' }
    // The automatic trigger fires before every request, whether or not anything is then compressed.
    case 'PreCompress':
      return payload.trigger === 'manual' ? { type: 'session.start', source: 'compact' } : { type: 'session.seen' }
    case 'SessionEnd':
      return { type: 'session.end', reason: reason === 'clear' ? 'clear' : 'other' }
    case 'BeforeAgent': {
      const text = payload.prompt ?? ''
      const typed = !MACHINE_PROMPT.test(text)
      calls.clear()
      memory.context = []
      if (typed) memory.said = ''
      return { type: 'prompt', text, typed, skill: /^Use the skill ([\w-]+)/.exec(text)?.[1] }
    }
    case 'AfterAgent': {
      // The response holds all that was said since the owner's prompt, with endings that have been read already.
      const all = payload.prompt_response === NOTHING_SAID ? '' : (payload.prompt_response ?? '')
      const text = all.startsWith(memory.said) ? all.slice(memory.said.length) : all
      calls.clear()
      return { type: 'turn.end', text: text.trim() }
    }
    default:
      return { type: 'session.seen' }
  }
}

export function decode(given: unknown, variable: Variable): SessionEvent | undefined {
  const payload = readPayload(given)
  if (!payload) return undefined
  const session: SessionFacts = {
    engine: 'gemini',
    id: payload.session_id,
    cwd: payload.cwd,
    transcript: payload.transcript_path,
    ...windowIn(variable),
    route: 'hooks',
    caveat: NEXT_TURN,
  }
  memoryOf(session.id).process = Number(/^\d{1,9}$/.exec(variable('ROSTRUM_HOOK_PARENT') ?? '')?.[0]) || undefined
  const happening = happeningOf(payload)
  // A subagent's calls look like its session's. It runs inside one call and never outlives the turn.
  const maybeSubagent = memoryOf(session.id).calls.some(({ name }) => name === SUBAGENT)
  return { ...happening, session, mute: maybeSubagent || !HEARD.includes(payload.hook_event_name) }
}
