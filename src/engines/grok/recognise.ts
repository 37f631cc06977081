import { existsSync, statSync } from 'node:fs'
import { join } from 'node:path'
import type { Paths } from '../../base/paths.ts'
import { hookScriptIn } from '../command-hooks.ts'
import type { Variable } from '../engine.ts'
import { configFolder, openSessions } from './files.ts'
import { memoryOf } from './memory.ts'
import { payloadSchema } from './payload.ts'
import { HOOKS_FILE } from './setup.ts'

/** A window that was opened before the hooks were written runs them only once they have been reloaded. */
function runsOwnHooks(own: string, paths: Paths): boolean {
  const written = statSync(join(configFolder(), HOOKS_FILE), { throwIfNoEntry: false })?.mtimeMs
  if (written === undefined || !existsSync(hookScriptIn(paths, 'grok'))) return false
  const id = memoryOf(own).parent ?? own
  const openedAt = openSessions().find(({ session_id }) => session_id === id)?.opened_at
  return memoryOf(id).hooked || !openedAt || openedAt > written
}

/** Grok runs Claude Code's hooks too. Its environment is inherited by whatever it starts, so the payload decides. */
export function recognise(given: unknown, _: Variable, paths: Paths): 'mine' | 'duplicate' | undefined {
  if (typeof given !== 'object' || given === null || !('hookEventName' in given)) return undefined
  const payload = payloadSchema.safeParse(given).data
  return payload && (runsOwnHooks(payload.sessionId, paths) ? 'duplicate' : 'mine')
}
