import { existsSync, type FSWatcher, watch } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import type { EventOf } from '../../sessions/events.ts'
import { text } from '../lenient.ts'
import {
  configFolder,
  isAlive,
  type OpenSession,
  openSessions,
  REGISTRY,
  rowsIn,
  sessionFolder,
  time,
} from './files.ts'
import { memoryOf } from './memory.ts'
import { PICKER, PLAN } from './tools.ts'

type Status = Pick<EventOf<'session.status'>, 'status' | 'at'>

const RECENT_BYTES = 2 ** 15
const eventSchema = z.object({ ts: time, type: z.string(), tool_name: text })

/** The registry has no status. A session's own event log does, also for a turn whose end no hook reports. */
function statusOf({ session_id, cwd, opened_at }: OpenSession): Status {
  const folder = sessionFolder(session_id, cwd)
  let busy = false
  for (const { ts: at, type, tool_name = '' } of folder
    ? rowsIn(join(folder, 'events.jsonl'), RECENT_BYTES, eventSchema)
    : []) {
    if (at < opened_at) break
    // These two pass the permission check first, and wait for the owner as they run.
    const waitsAsItRuns = [PICKER, PLAN].includes(tool_name)
    if (type === 'turn_ended') return { status: 'idle', at }
    if (type === 'permission_requested') return { status: 'waiting', at }
    if (type === 'permission_resolved') return { status: waitsAsItRuns ? 'waiting' : 'working', at }
    if (type === 'turn_started' || type === 'loop_started') return { status: 'working', at }
    busy ||= type === 'phase_changed'
  }
  return { status: busy ? 'working' : 'idle', at: opened_at }
}

export function discover(onChange: () => void) {
  let watcher: FSWatcher | undefined
  function close(): void {
    watcher?.close()
    watcher = undefined
  }

  function list(): EventOf<'session.status'>[] {
    if (!existsSync(configFolder())) close()
    else watcher ??= watch(configFolder(), (_, name) => name === REGISTRY && onChange()).on('error', close)
    const open = openSessions().filter(isAlive)
    return open.map((entry) => {
      const { session_id: id, pid, cwd } = entry
      // Grok's dashboard runs several sessions in one process, where a new id under a known pid is no `/new`.
      const shared = open.some((other) => other !== entry && other.pid === pid)
      return {
        type: 'session.status',
        ...statusOf(entry),
        ...(memoryOf(id).asking.size > 0 && { status: 'waiting' as const }),
        session: { engine: 'grok', id, cwd, pid: shared ? undefined : pid, attended: true },
      }
    })
  }

  return { list, close }
}
