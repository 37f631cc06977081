import { pathsIn } from '../../base/paths.ts'
import type { SessionEvent } from '../../sessions/events.ts'
import { memoryOf } from './memory.ts'
import { noteSession } from './processes.ts'
import { EDITOR } from './script.ts'
import { watchTurn } from './transcript.ts'

export function follow(event: SessionEvent, emit: (event: SessionEvent) => void): void {
  const { session } = event
  const pid = memoryOf(session.id).process
  const replaced = pid && event.type !== 'session.end' && noteSession(pid, session.id, pathsIn())
  // `/resume` changes a window's session with no hook for either.
  if (replaced && session.window !== EDITOR)
    emit({ type: 'session.end', reason: 'other', session: { engine: session.engine, id: replaced } })
  watchTurn(event, emit)
}
