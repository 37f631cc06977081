import { existsSync, type FSWatcher, readdirSync, readFileSync, watch } from 'node:fs'
import { connect } from 'node:net'
import { join } from 'node:path'
import * as z from 'zod'
import { isRunning } from '../../base/processes.ts'
import type { EventOf } from '../../sessions/events.ts'
import { BELL } from '../../sessions/mailbox.ts'
import type { Session } from '../../sessions/registry.ts'
import { sessionId, text } from '../lenient.ts'
import { configFolder } from './folder.ts'

const entrySchema = z.object({
  pid: z.number().int().positive(),
  sessionId,
  cwd: z.string().startsWith('/'),
  kind: text,
  entrypoint: text,
  procStart: text,
  tmux: text,
  messagingSocketPath: text,
  name: text,
  nameSource: text,
  status: text,
  statusUpdatedAt: z.number().catch(0),
})

const registryFolder = () => join(configFolder(), 'sessions')

function entryIn(name: string) {
  try {
    return entrySchema.parse(JSON.parse(readFileSync(join(registryFolder(), name), 'utf8')))
  } catch {
    return undefined
  }
}

/**
 * Posts the bell to the session's inbox, which takes it after Esc too; in bypass mode Claude Code first asks in the
 * window. The time makes each ring a new message, as the inbox drops a repeat.
 */
export function ring({ pid }: Session): void {
  const inbox = entryIn(`${pid}.json`)?.messagingSocketPath
  if (inbox)
    connect({ path: inbox })
      .on('error', () => {})
      .end(
        `${JSON.stringify({ type: 'user', message: { role: 'user', content: `${BELL} (${new Date().toISOString()})` } })}\n`,
      )
}

function read(name: string): EventOf<'session.status'> | undefined {
  const entry = entryIn(name)
  if (!entry) return undefined
  const { pid, sessionId: id, cwd, status } = entry
  // An entry outlives a killed process. On Linux its `procStart` tells that process from one that took over the pid.
  if (!isRunning(pid, (process.platform === 'linux' && entry.procStart) || null)) return undefined
  if (entry.entrypoint?.startsWith('sdk') || (entry.kind && entry.kind !== 'interactive')) return undefined
  return {
    type: 'session.status',
    status: status === 'busy' ? 'working' : status === 'waiting' ? 'waiting' : 'idle',
    at: entry.statusUpdatedAt,
    session: {
      ...{ engine: 'claude', id, pid, cwd },
      window: entry.tmux && `tmux ${entry.tmux}`,
      title: entry.nameSource === 'user' ? entry.name : undefined,
    },
  }
}

/** Claude Code's registry of open windows: one `<pid>.json` each. The key files beside them are never read. */
export function discover(onChange: () => void) {
  const folder = registryFolder()
  let watcher: FSWatcher | undefined
  const close = () => {
    watcher?.close()
    watcher = undefined
  }
  return {
    close,
    list(): EventOf<'session.status'>[] {
      if (!existsSync(folder)) {
        close()
        return []
      }
      watcher ??= watch(folder, onChange).on('error', close)
      return readdirSync(folder).flatMap((name) => (/^\d+\.json$/.test(name) && read(name)) || [])
    },
  }
}
