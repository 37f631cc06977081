import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { homedir, uptime } from 'node:os'
import { join, resolve } from 'node:path'
import * as z from 'zod'
import { MINUTE, SECOND } from '../../base/clock.ts'
import { tailOf } from '../../base/files.ts'
import { isRunning } from '../../base/processes.ts'
import { maybe, sessionId } from '../lenient.ts'

export const configFolder = (): string => resolve(process.env.GROK_HOME || join(homedir(), '.grok'))
export const REGISTRY = 'active_sessions.json'
export const time = z.string().transform((text) => Date.parse(text) || 0)

const registrySchema = z.array(
  maybe(
    z.object({
      session_id: sessionId,
      pid: z.int32().positive(),
      cwd: z.string().startsWith('/'),
      opened_at: time.catch(0),
    }),
  ),
)

export type OpenSession = NonNullable<z.output<typeof registrySchema>[number]>

/** Grok's list of the sessions that are open in a window. A headless run is never in it. */
export function openSessions(): OpenSession[] {
  try {
    const entries = registrySchema.parse(JSON.parse(readFileSync(join(configFolder(), REGISTRY), 'utf8')))
    return entries.flatMap((entry) => entry ?? [])
  } catch {
    return []
  }
}

/** An entry outlives a killed window, and after a reboot its pid is another program's. */
export const isAlive = ({ pid, opened_at }: OpenSession): boolean =>
  (!opened_at || opened_at > Date.now() - uptime() * SECOND - MINUTE) && isRunning(pid, null)

export function sessionFolder(id: string, cwd = ''): string | undefined {
  if (!/^[\w-]+$/.test(id)) return undefined
  const sessions = join(configFolder(), 'sessions')
  const usual = join(sessions, encodeURIComponent(cwd), id)
  if (existsSync(usual)) return usual
  return (existsSync(sessions) ? readdirSync(sessions) : []).map((name) => join(sessions, name, id)).find(existsSync)
}

/** The rows of this shape in the last `bytes` of a file of JSON lines, newest first. A torn one is passed over. */
export function* rowsIn<Row>(path: string, bytes: number, schema: z.ZodType<Row>): Generator<Row> {
  for (const line of tailOf(path, bytes).split('\n').reverse()) {
    let row: Row | undefined
    try {
      row = schema.safeParse(JSON.parse(line)).data
    } catch {}
    if (row) yield row
  }
}
