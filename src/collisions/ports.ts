import { run } from '../base/run.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Log } from '../store/log.ts'
import { nameFor } from './wording.ts'

const NAMES_PORT =
  /(?:(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1?\]|\s-t?i ?|\btcp):|\bport[ =]|PORT=|\s-p ?)(\d{2,5})\b/gi

/** Every listening TCP port, with its process. */
async function listeners(): Promise<[port: number, pid: number][]> {
  if (process.platform === 'linux') {
    const { stdout } = await run('ss', ['-ltnpH'], { env: { PATH: '/usr/bin:/bin:/usr/sbin:/sbin' }, timeoutMs: 700 })
    return [...stdout.matchAll(/^\S+\s+\d+\s+\d+\s+\S+:(\d+)\s.*?pid=(\d+)/gm)].map(([, port, pid]) => [
      Number(port),
      Number(pid),
    ])
  }
  const { stdout } = await run('/usr/sbin/lsof', ['-nP', '-iTCP', '-sTCP:LISTEN', '-Fpn'], { timeoutMs: 700 })
  return stdout
    .split(/^p/m)
    .flatMap((entry) =>
      [...entry.matchAll(/^n.*:(\d+)$/gm)].map(([, port]): [number, number] => [
        Number(port),
        Number.parseInt(entry, 10),
      ]),
    )
}

export type Ports = ReturnType<typeof createPorts>

/** Which session's servers listen where. */
export function createPorts({
  log,
  registry,
  sessionOfProcess,
}: {
  log: Log
  registry: Registry
  sessionOfProcess(pid: number): Session | undefined
}) {
  let owners = new Map<number, number>()
  /** "session port owner", for each time that a session has been told. */
  let told = new Set<string>()

  async function refresh(): Promise<void> {
    const found = (await listeners()).flatMap(([port, pid]) => {
      const owner = pid === process.pid ? undefined : sessionOfProcess(pid)
      return owner && owner.pid !== pid ? [[port, owner.key] as const] : []
    })
    if (String(found) === String([...owners])) return
    owners = new Map(found)
    told = new Set([...told].filter((entry) => found.some(([port, owner]) => entry.endsWith(` ${port} ${owner}`))))
    log.appendMinor('collision.ports', 'The listening ports have changed')
  }

  return {
    refresh,
    of: ({ key }: Session) => [...owners].flatMap(([port, owner]) => (owner === key ? port : [])),

    /** What to tell a session whose command names another's port. Each is told once. */
    async notesFor(session: Session, command: string): Promise<string[]> {
      const named = new Set([...command.slice(0, 10_000).matchAll(NAMES_PORT)].map(([, port]) => Number(port)))
      if (!named.size || registry.live().length < 2) return []
      await refresh()
      return [...named].flatMap((port) => {
        const owner = owners.get(port)
        const entry = `${session.key} ${port} ${owner}`
        if (owner === undefined || owner === session.key || told.has(entry)) return []
        told.add(entry)
        return `Port ${port} belongs to a server of ${nameFor(registry.get(owner), session)}, so it does not serve your code. Start your own on another port, and leave that one running.`
      })
    },
  }
}
