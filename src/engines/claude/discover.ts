import { existsSync, type FSWatcher, readdirSync, readFileSync, watch } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { isRunning } from '../../base/processes.ts'
import type { EventOf } from '../../sessions/events.ts'
import { configFolder } from './folder.ts'

const maybeText = z.string().optional().catch(undefined)
const entrySchema = z.object({
  pid: z.number().int().positive(),
  sessionId: z.string().min(1).max(200),
  cwd: z.string().startsWith('/'),
  kind: maybeText,
  entrypoint: maybeText,
  procStart: maybeText,
  tmux: maybeText,
  name: maybeText,
  nameSource: maybeText,
  status: maybeText,
  statusUpdatedAt: z.number().catch(0),
})

function read(file: string): EventOf<'session.status'> | undefined {
  let entry: z.output<typeof entrySchema>
  try {
    entry = entrySchema.parse(JSON.parse(readFileSync(file, 'utf8')))
  } catch {
    return undefined
  }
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
  const folder = join(configFolder(), 'sessions')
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
      return readdirSync(folder).flatMap((name) => (/^\d+\.json$/.test(name) && read(join(folder, name))) || [])
    },
  }
}
