import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

/** A socket's path may be 103 bytes on macOS, and Claude Code's mods take about as many. */
const LONGEST_SOCKET_PATH = 96

export type Paths = ReturnType<typeof pathsIn>

export const rostrumHome = (env = process.env): string => resolve(env.ROSTRUM_HOME || join(homedir(), '.rostrum'))

/** Everything that Rostrum keeps. */
export function pathsIn(home = rostrumHome()) {
  const at = (name: string) => join(home, name)
  return {
    home,
    database: at('rostrum.db'),
    lock: at('daemon.lock'),
    settings: at('settings.yaml'),
    lastGoodSettings: at('settings.last-good.yaml'),
    token: at('owner-token'),
    log: at('daemon.log'),
    /** While this file exists, hooks do nothing. */
    off: at('off'),
    /** Copies of the program, so that hooks outlive the folder that it was installed in. */
    apps: at('app'),
    launcher: at('bin/rostrum'),
    engines: at('engines'),
    collisions: at('collisions'),
    backups: at('backups'),
    socket: socketIn(home),
  }
}

function socketIn(home: string): string {
  const beside = join(home, 'daemon.sock')
  if (Buffer.byteLength(beside) <= LONGEST_SOCKET_PATH) return beside
  const digest = process.getBuiltinModule('node:crypto').createHash('sha256').update(home).digest('hex').slice(0, 16)
  return `/tmp/rostrum-${process.getuid?.()}-${digest}/daemon.sock`
}

export const expandHome = (path: string, home = homedir()): string => path.replace(/^(~|\$HOME)(?=\/|$)/, () => home)

export const isInside = (path: string, folder: string): boolean =>
  path === folder || path.startsWith(folder.endsWith('/') ? folder : `${folder}/`)

/** A path as its owner would type it. */
export const withTilde = (path: string, home = homedir()): string =>
  isInside(path, home) ? `~${path.slice(home.length)}` : path
