import type { Call, Happening, SessionEvent } from '../../sessions/events.ts'
import { type Payload, payloadSchema } from './payload.ts'
import { callIn, dialogIn } from './tools.ts'

function picksOf({ tool }: Call, answers?: string[][]): Record<string, string> | undefined {
  if (tool.kind !== 'picker' || !answers) return undefined
  return Object.fromEntries(tool.questions.map(({ question }, place) => [question, answers[place]?.join(', ') ?? '']))
}

function aboutCall(payload: Payload, call: Call): Happening | undefined {
  switch (payload.event) {
    case 'tool.before':
      return { type: 'tool.before', call }
    case 'tool.after':
      return { type: 'tool.after', call, failed: payload.failed ?? false, picks: picksOf(call, payload.answers) }
    case 'permission.asked':
    case 'question.asked': {
      const dialog = dialogIn(payload, call)
      return dialog && { type: 'ask.opened', call, dialog, request: payload.request?.id }
    }
    case 'dialog.closed':
      return { type: 'ask.closed', call }
    default:
      return undefined
  }
}

function aboutSession({ event, text = '', typed = false, skill, error, refused, deleted }: Payload): Happening {
  switch (event) {
    case 'session.start':
      return { type: 'session.start', source: 'new' }
    case 'session.compacted':
      return { type: 'session.start', source: 'compact' }
    case 'session.end':
      return { type: 'session.end', reason: deleted ? 'left' : 'other' }
    case 'prompt':
      return { type: 'prompt', text, typed, skill }
    case 'turn.end':
      if (refused || error?.name === 'MessageAbortedError')
        return { type: 'turn.interrupted', refused: refused ?? false }
      return { type: 'turn.end', text, error: error && (error.data?.message ?? error.name ?? 'an error') }
    default:
      return { type: 'session.seen' }
  }
}

export function decode(given: unknown): SessionEvent | undefined {
  const payload = payloadSchema.safeParse(given).data
  if (!payload) return undefined
  const { id, directory, pid, attended } = payload.session
  const call = callIn(payload)
  return {
    ...((call && aboutCall(payload, call)) ?? aboutSession(payload)),
    session: { engine: 'opencode', id, cwd: directory, pid, attended, route: 'plugin' },
    subagent: payload.subagent,
    mute: payload.mute,
  }
}
