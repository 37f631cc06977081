import * as z from 'zod'
import type { Happening, SessionEvent, SessionFacts } from '../../sessions/events.ts'
import { permissionFor } from '../calls.ts'
import { absolutePath, record, sessionId, text, textAt } from '../lenient.ts'
import { originOf } from './rollout.ts'
import { type Served, served } from './served.ts'
import { ASYNC_TOOLS, asyncAskIn, callIn } from './tools.ts'

export const HOOKS_ALONE = 'outside the Codex daemon: mail lands on its next turn; answer its dialogs in its window'

export const payloadSchema = z.object({
  session_id: sessionId,
  hook_event_name: z.string(),
  cwd: absolutePath,
  transcript_path: absolutePath,
  turn_id: text,
  agent_id: text,
  source: text,
  prompt: text,
  last_assistant_message: text,
  tool_name: text,
  tool_input: record,
})

type Payload = z.output<typeof payloadSchema>

const SEEN: Happening = { type: 'session.seen' }

/** By session, the turn that has just ended. */
const endedTurns = new Map<string, string | undefined>()

/** Codex does not wait for the hook after a call, so that one can come when its turn is over, and must not reopen it. */
function isLate({ hook_event_name: name, session_id: id, turn_id: turn, agent_id: subagent }: Payload): boolean {
  if (subagent) return false
  if (name === 'PostToolUse') return turn !== undefined && endedTurns.get(id) === turn
  if (name === 'Stop' || name === 'Interrupt') endedTurns.set(id, turn)
  else endedTurns.delete(id)
  return false
}

/** A hook that waited for the owner would hide the window's own dialog, so only the app-server answers one. */
function toolHappening(
  { hook_event_name: name, tool_input: input, cwd }: Payload,
  tool: string,
  thread?: Served,
): Happening {
  if (ASYNC_TOOLS.includes(tool)) return (name === 'PreToolUse' && asyncAskIn(input)) || SEEN
  const call = callIn(tool, input, cwd)
  if (name === 'PostToolUse') return { type: 'tool.after', call, failed: false }
  if (name === 'PreToolUse' && call.tool.kind !== 'picker') return { type: 'tool.before', call }
  if (thread) return SEEN
  if (call.tool.kind === 'picker') return { type: 'ask.opened', call, dialog: call.tool, answeredBy: 'window' }
  if (name !== 'PermissionRequest') return SEEN
  const diff = call.tool.kind === 'edit' ? textAt(input, 'command') : undefined
  const dialog = permissionFor(call, { input, diff, reason: textAt(input, 'description') })
  return { type: 'ask.opened', call, dialog, answeredBy: 'window' }
}

function happeningOf(payload: Payload, thread?: Served): Happening {
  const { hook_event_name: name, tool_name: tool, source, prompt = '' } = payload
  if (isLate(payload)) return SEEN
  if (tool !== undefined) return toolHappening(payload, tool, thread)
  if (payload.agent_id) return SEEN
  switch (name) {
    // A `/clear` opens a new thread, and nothing says which one it follows.
    case 'SessionStart':
      return { type: 'session.start', source: source === 'resume' || source === 'compact' ? source : 'new' }
    // This also comes when a window reloads its thread. The app-server knows whether the thread is gone.
    case 'SessionEnd':
      return thread ? SEEN : { type: 'session.end', reason: 'other' }
    case 'UserPromptSubmit':
      return { type: 'prompt', text: prompt, typed: !thread?.isOurs(prompt) }
    case 'Stop':
      return { type: 'turn.end', text: payload.last_assistant_message ?? '' }
    case 'Interrupt':
      return { type: 'turn.interrupted', refused: false }
    default:
      return SEEN
  }
}

export function decode(given: unknown): SessionEvent | undefined {
  const payload = payloadSchema.safeParse(given).data
  if (!payload) return undefined
  const { session_id: id, transcript_path: transcript } = payload
  const subagent = Boolean(payload.agent_id)
  const thread = served.get(id)
  thread?.onHook()
  const origin = transcript && !subagent ? originOf(transcript) : undefined
  // A tool's event names the folder that the call runs in, which says nothing of where the session is.
  const ownFolder = payload.tool_name === undefined ? payload.cwd : undefined
  const session: SessionFacts = {
    engine: 'codex',
    id,
    cwd: thread ? ownFolder : (ownFolder ?? origin?.cwd ?? payload.cwd),
    transcript: subagent ? undefined : transcript,
    // A headless run never uses the shared app-server, and may keep no rollout at all.
    attended: thread ? true : transcript || subagent ? origin?.attended : false,
    route: thread ? 'plugin' : 'hooks',
    caveat: thread ? '' : HOOKS_ALONE,
  }
  return { ...happeningOf(payload, thread), session, subagent, mute: payload.hook_event_name === 'PostToolUse' }
}
