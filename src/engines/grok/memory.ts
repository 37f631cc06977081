import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { openCalls, perSession } from '../open-calls.ts'
import { openSessions, sessionFolder } from './files.ts'

interface Memory {
  calls: ReturnType<typeof openCalls>
  /** The turn that is running. */
  promptId?: string
  /** Set for a subagent. */
  parent?: string
  /** Who began the latest call: itself or a subagent. */
  caller?: string
  /** Its subagents that have a dialog open. */
  asking: Set<string>
  /** One of Rostrum's own Grok hooks has been heard from it. */
  hooked?: boolean
}

export const memoryOf = perSession((): Memory => ({ calls: openCalls(), asking: new Set() }))

/** A subagent has a session id of its own, and its events and its shell do not name the session that it works for. */
export function parentOf(id: string): string | undefined {
  const memory = memoryOf(id)
  memory.parent ??= openSessions().find(({ session_id, cwd }) => {
    const folder = sessionFolder(session_id, cwd)
    return folder && /^[\w-]+$/.test(id) && existsSync(join(folder, 'subagents', id))
  })?.session_id
  return memory.parent
}
