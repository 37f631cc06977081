import { dirname } from 'node:path'
import type { Call, Happening, SessionEvent, SessionFacts } from '../../sessions/events.ts'
import type { Variable } from '../engine.ts'
import { NEXT_TURN } from '../hooks-only.ts'
import { record } from '../lenient.ts'
import { wholeInput } from './conversation.ts'
import { openSessions } from './files.ts'
import { memoryOf, parentOf } from './memory.ts'
import { type Payload, payloadSchema } from './payload.ts'
import { callIn, dialogOf, picksIn, SUBAGENT } from './tools.ts'

/** Turns that Grok starts by itself, when a subagent, a background command or a monitor has news. */
const OWN_TURN = /^(subagent|task|notifications|scheduler|workflow)-/
const MACHINE_PROMPT = /^\s*(\[rostrum\]|<system-reminder>|<monitor-event)/
/**
 * The events whose reply surely reaches the model. Grok discards that of a session's start and of a prompt, and that of
 * a call's start if the call is then refused.
 */
const HEARD = ['post_tool_use', 'post_tool_use_failure', 'stop']

/** The call that a tool event is about, with its arguments. */
export function callAt(payload: Payload) {
  const { toolName, toolInput, toolUseId, transcriptPath, cwd, subagentType } = payload
  if (toolName === undefined) return undefined
  const folder = transcriptPath && dirname(transcriptPath)
  const input = typeof toolInput === 'string' ? wholeInput(toolInput, toolUseId, folder) : record.parse(toolInput)
  const call = callIn(toolName, input, cwd, Boolean(subagentType))
  return { call, dialog: () => dialogOf(call, input, folder) }
}

const isPicker = ({ tool }: Call) => tool.kind === 'picker'

function duringTurn(payload: Payload): Happening | undefined {
  const { hookEventName: name, notificationType } = payload
  const { calls } = memoryOf(payload.sessionId)
  // Grok takes the calls of a batch to their dialogs one at a time, so a dialog is for the latest.
  if (notificationType === 'elicitation_dialog') return calls.dialog(isPicker)
  if (notificationType === 'permission_prompt')
    return calls.dialog((call) => !isPicker(call), payload.message ?? 'Tool permission requested')

  const { call, dialog } = callAt(payload) ?? {}
  if (!call || !dialog) return undefined
  if (name === 'pre_tool_use') {
    calls.begin(call, dialog)
    return { type: 'tool.before', call }
  }
  if (!['post_tool_use', 'post_tool_use_failure', 'permission_denied'].includes(name)) return undefined
  calls.end(call)
  const picks = call.tool.kind === 'picker' ? picksIn(payload.toolResult, call.tool.questions) : undefined
  return { type: 'tool.after', call, failed: name !== 'post_tool_use', picks }
}

function turnEnd({ hookEventName, reason, cancelledBy, lastAssistantMessage, error }: Payload): Happening {
  if (hookEventName === 'stop') return { type: 'turn.end', text: lastAssistantMessage ?? '' }
  if (cancelledBy === 'user') return { type: 'turn.interrupted', refused: reason === 'permission_rejected' }
  return {
    type: 'turn.end',
    text: '',
    error: (hookEventName === 'stop_failure' && lastAssistantMessage) || error || reason || 'an error',
  }
}

function ofSession(payload: Payload, aloneInWindow: boolean): Happening | undefined {
  const { hookEventName: name, promptId, source, reason } = payload
  const memory = memoryOf(payload.sessionId)
  switch (name) {
    case 'session_start':
      // `/new` looks like any start, and the session that it replaces does not end until the window closes.
      return { type: 'session.start', source: source !== 'new' ? 'resume' : aloneInWindow ? 'clear' : 'new' }
    case 'post_compact':
      return { type: 'session.start', source: 'compact' }
    case 'subagent_start': {
      const call = memory.calls.asked()
      return call?.name === SUBAGENT ? { type: 'ask.closed', call } : { type: 'session.seen' }
    }
    case 'session_end':
      return { type: 'session.end', reason: 'other' }
    case 'user_prompt_submit': {
      const text = payload.prompt ?? ''
      memory.promptId = promptId
      memory.calls.clear()
      const typed = !OWN_TURN.test(promptId ?? '') && !MACHINE_PROMPT.test(text)
      return { type: 'prompt', text, typed, skill: /^\/(?:\w+:)?([\w-]+)/.exec(text)?.[1] }
    }
    case 'stop':
    case 'stop_failure':
    case 'stop_cancelled':
      // One more stop follows the session's end, and a cancelled turn may report after the next has begun.
      if (name === 'stop' && (reason ?? 'end_turn') !== 'end_turn') return undefined
      if (name !== 'stop' && promptId && memory.promptId && promptId !== memory.promptId) return undefined
      memory.calls.clear()
      return turnEnd(payload)
    default:
      return duringTurn(payload) ?? { type: 'session.seen' }
  }
}

/** Only a subagent's calls and dialogs are its session's business. */
function ofSubagent(payload: Payload, parent: string): Happening | undefined {
  const { sessionId: id, hookEventName: name } = payload
  const { calls } = memoryOf(id)
  const { asking } = memoryOf(parent)
  const asked = calls.asked()
  const over = name.startsWith('stop') || name === 'session_end'
  const happening = over ? asked && { type: 'ask.closed' as const, call: asked } : duringTurn(payload)
  if (over) calls.clear()
  if (!calls.some(() => true) && memoryOf(parent).caller === id) memoryOf(parent).caller = undefined
  if (happening?.type === 'ask.opened' && calls.asked()) asking.add(id)
  else if (!calls.asked()) asking.delete(id)
  return happening
}

export function decode(given: unknown, variable: Variable): SessionEvent | undefined {
  const payload = payloadSchema.safeParse(given).data
  if (!payload) return undefined
  // A subagent's dialog is announced by its session.
  if (payload.notificationType === 'permission_prompt')
    payload.sessionId = memoryOf(payload.sessionId).caller ?? payload.sessionId
  const { sessionId: own, hookEventName: name, subagentId, subagentType } = payload
  // Claude Code's hook does not pass this variable on.
  if (variable('GROK_HOOK_NAME')) memoryOf(own).hooked = true
  if (name === 'subagent_start' && subagentId) memoryOf(subagentId).parent = memoryOf(own).parent ?? own

  const parent = subagentType && name !== 'subagent_start' ? parentOf(own) : memoryOf(own).parent
  const id = parent ?? own
  if (name === 'pre_tool_use') memoryOf(id).caller = own
  const open = openSessions()
  const pid = open.find(({ session_id }) => session_id === id)?.pid
  const aloneInWindow = open.filter((entry) => entry.pid === pid).length === 1
  const happening = parent ? ofSubagent(payload, parent) : ofSession(payload, aloneInWindow)
  if (!happening) return undefined

  const orphan = Boolean(subagentType) && !parent && name !== 'subagent_start'
  const session: SessionFacts = {
    engine: 'grok',
    id,
    pid,
    cwd: payload.cwd,
    transcript: parent ? undefined : payload.transcriptPath,
    // Later on, a session also leaves the registry when `/new` replaces it.
    attended: pid ? true : name === 'session_start' || orphan ? false : undefined,
    route: 'hooks',
    caveat: NEXT_TURN,
  }
  return { ...happening, session, subagent: Boolean(parent), mute: !HEARD.includes(name) }
}

/** A batch runs only when all its calls are approved, so the next call's start is the first sign that a dialog has gone. */
export function follow(event: SessionEvent, emit: (event: SessionEvent) => void): void {
  if (event.type !== 'tool.before') return
  const { session, subagent } = event
  const { calls } = memoryOf(memoryOf(session.id).caller ?? session.id)
  const call = calls.asked()
  if (!call || isPicker(call)) return
  calls.end(call)
  emit({ type: 'ask.closed', call, session, subagent, mute: true })
}
