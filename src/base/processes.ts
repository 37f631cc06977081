import { execFileSync } from 'node:child_process'
import { readFileSync, readlinkSync } from 'node:fs'
import { codeOf } from './errors.ts'

export interface ProcessFacts {
  parent: number
  /** Opaque. With the pid it names one process, even after the pid is reused. */
  start: string
}

const linux = process.platform === 'linux'

const ps = (pid: number, columns: string, ...flags: string[]) =>
  execFileSync('/bin/ps', [...flags, '-o', columns, '-p', String(pid)], {
    encoding: 'utf8',
    env: { LC_ALL: 'C', TZ: 'UTC' },
  }).trim()

/** Undefined when the process is gone or a zombie. */
export function processFacts(pid: number): ProcessFacts | undefined {
  try {
    if (linux) {
      const stat = readFileSync(`/proc/${pid}/stat`, 'utf8')
      const fields = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      return fields[0] === 'Z' ? undefined : { parent: Number(fields[1]), start: fields[19] ?? '' }
    }
    const [state, parent, ...start] = ps(pid, 'state=,ppid=,lstart=').split(/\s+/)
    return state?.startsWith('Z') ? undefined : { parent: Number(parent), start: start.join(' ') }
  } catch {
    return undefined
  }
}

/** Whether the process that had this pid and start is still running. Without `thorough`, no process is started. */
export function isRunning(pid: number, start: string | null, thorough = linux): boolean {
  try {
    process.kill(pid, 0)
  } catch (error) {
    if (codeOf(error) !== 'EPERM') return false
  }
  if (!thorough) return true
  const facts = processFacts(pid)
  return facts !== undefined && (start === null || facts.start === start)
}

/** The terminal that a process reads from, such as `pts/3` or `ttys004`. */
export function terminalOf(pid: number): string | undefined {
  try {
    return /pts\/\d+|tty\w+/.exec(linux ? readlinkSync(`/proc/${pid}/fd/0`) : ps(pid, 'tty='))?.[0]
  } catch {
    return undefined
  }
}

/** The environment that one of the user's own processes started with. */
export function environmentOf(pid: number): Record<string, string> {
  try {
    const entries = linux
      ? readFileSync(`/proc/${pid}/environ`, 'utf8').split('\0')
      : ps(pid, 'command=', '-Eww').split(' ')
    return Object.fromEntries(entries.map((entry) => entry.split(/=(.*)/s, 2)))
  } catch {
    return {}
  }
}

/** The process, its parent, and so on up. */
export function* lineage(pid: number): Generator<number> {
  for (let next: number | undefined = pid; next && next > 1; next = processFacts(next)?.parent) yield next
}
