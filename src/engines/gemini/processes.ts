import { existsSync, readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { readIfThere, writeWhole } from '../../base/files.ts'
import type { Paths } from '../../base/paths.ts'
import { isRunning, lineage } from '../../base/processes.ts'

/**
 * Gemini CLI gives its shell no session id. A hook and the shell have the same parent, so the session is noted under
 * that pid, on disk for a command that outlasts the daemon. Rewriting the command to carry the id would change what the
 * owner's permission rules match, and miss a script that calls Rostrum.
 */
export const notesIn = ({ engines }: Paths): string => join(engines, 'gemini/processes')
const noteOf = (pid: number, paths: Paths) => join(notesIn(paths), `${pid}.session`)

/** Returns the session that this one takes the place of in its process, if any. */
export function noteSession(pid: number, id: string, paths: Paths): string | undefined {
  const earlier = readIfThere(noteOf(pid, paths))
  if (earlier === id) return undefined
  dropStaleNotes(paths)
  writeWhole(noteOf(pid, paths), id)
  return earlier
}

export function sessionOfShell(pid: number, paths: Paths): string | undefined {
  dropStaleNotes(paths)
  for (const ancestor of lineage(pid)) {
    const id = readIfThere(noteOf(ancestor, paths))
    if (id) return id
  }
  return undefined
}

/** A note outlives its process, whose pid another may take. */
function dropStaleNotes(paths: Paths): void {
  const folder = notesIn(paths)
  for (const name of existsSync(folder) ? readdirSync(folder) : []) {
    const pid = Number.parseInt(name, 10)
    if (!(pid > 0 && isRunning(pid, null, false))) rmSync(join(folder, name), { force: true })
  }
}
