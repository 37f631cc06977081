import { run } from '../base/run.ts'
import { oneLine } from '../base/text.ts'
import type { Session } from '../sessions/registry.ts'
import type { KillDetail } from './actions/index.ts'

const MOST_VICTIMS = 200

/** The processes that a kill would reach now, and whose they are. Undefined when that cannot be told. */
export async function victimsOf(
  { pids, pattern, fullCommand }: KillDetail,
  sessionOfProcess: (pid: number) => Session | undefined,
) {
  const search =
    pattern === undefined
      ? undefined
      : await run('pgrep', [...(fullCommand ? ['-f'] : []), '--', pattern], { timeoutMs: 700 })
  if (search ? search.code !== 0 && search.code !== 1 : !pids.length) return undefined
  const found = search ? search.stdout.split('\n').filter(Boolean).map(Number) : pids
  if (found.length > MOST_VICTIMS) return undefined
  const { stdout } = found.length
    ? await run('ps', ['-o', 'pid=,args=', '-p', found.join()], { timeoutMs: 700 })
    : { stdout: '' }
  return [...stdout.matchAll(/^\s*(\d+) (.*)$/gm)].map(([, pid, command = '']) => ({
    pid: Number(pid),
    command: oneLine(command, 300),
    owner: sessionOfProcess(Number(pid)),
  }))
}
