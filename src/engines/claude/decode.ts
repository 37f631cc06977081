import * as z from 'zod'
import type { Happening, SessionEvent, SessionFacts } from '../../sessions/events.ts'
import type { Variable } from '../engine.ts'
import { REQUEST_VARIABLE } from '../variables.ts'
import { type Payload, payloadSchema } from './payload.ts'
import { callIn, dialogOf } from './tools.ts'

const picksSchema = z.record(z.string(), z.string()).optional().catch(undefined)
/** Text that no person typed. For the rest, a command hook has to wait for the transcript to say. */
const MACHINE_PROMPT = /^\s*(\[rostrum\]|<task-notification>)/

function happeningOf(payload: Payload, variable: Variable): Happening {
  const { hook_event_name: name, tool_input: input, source, reason } = payload
  const call = payload.tool_name === undefined ? undefined : callIn(payload.tool_name, input, payload.cwd)

  if (call && name === 'PreToolUse')
    return { type: 'tool.before', call, canAsk: !payload.agent_id && payload.permission_mode !== 'dontAsk' }
  if (call && name === 'PostToolUse')
    return { type: 'tool.after', call, failed: false, picks: picksSchema.parse(payload.tool_response.answers) }
  if (call && (name === 'PostToolUseFailure' || name === 'PermissionDenied'))
    return { type: 'tool.after', call, failed: true }
  if (call && name === 'PermissionRequest') {
    const request = payload.rostrum?.request ?? variable(REQUEST_VARIABLE)
    const dialog = dialogOf(call, input, payload.permission_suggestions)
    return { type: 'ask.opened', call, dialog, request: request && `${payload.session_id} ${request}` }
  }
  switch (name) {
    case 'SessionStart':
      return {
        type: 'session.start',
        source: source === 'resume' || source === 'clear' || source === 'compact' ? source : 'new',
      }
    case 'SessionEnd':
      return {
        type: 'session.end',
        reason: reason === 'clear' ? 'clear' : reason === 'prompt_input_exit' ? 'left' : 'other',
      }
    case 'UserPromptSubmit': {
      const text = payload.prompt ?? ''
      const typed = payload.rostrum?.typed ?? (MACHINE_PROMPT.test(text) ? false : undefined)
      return { type: 'prompt', text, typed, skill: /^\/(?:rostrum:)?([\w-]+)/.exec(text)?.[1] }
    }
    case 'Stop':
      return { type: 'turn.end', text: payload.last_assistant_message ?? '' }
    case 'StopFailure':
      return { type: 'turn.end', text: '', error: payload.last_assistant_message ?? payload.error ?? 'an API error' }
    case 'Interrupt':
      return { type: 'turn.interrupted', refused: reason === 'permission_denied' }
    default:
      return { type: 'session.seen' }
  }
}

function isAttended(variable: Variable): boolean | undefined {
  const attended = variable('CLAUDE_CODE_SESSION_ATTENDED')
  if (attended) return attended !== '0'
  return variable('CLAUDE_CODE_ENTRYPOINT')?.startsWith('sdk') ? false : undefined
}

export function decode(given: unknown, variable: Variable): SessionEvent | undefined {
  const payload = payloadSchema.safeParse(given).data
  if (!payload) return undefined
  const { rostrum: mod } = payload
  const subagent = Boolean(payload.agent_id)
  const pid = Number(variable('CLAUDE_PID'))
  const happening = happeningOf(payload, variable)
  const session: SessionFacts = {
    engine: 'claude',
    id: payload.session_id,
    cwd: payload.cwd,
    transcript: payload.transcript_path,
    pid: mod?.pid ?? (Number.isInteger(pid) && pid > 0 && pid < 2 ** 31 ? pid : undefined),
    attended: mod ? mod.attended : isAttended(variable),
    parentId: mod?.parent,
    route: mod ? 'plugin' : 'hooks',
  }
  return { ...happening, session, subagent, mute: mod?.mute || payload.hook_event_name === 'PermissionDenied' }
}
