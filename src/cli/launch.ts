import { spawn } from 'node:child_process'
import { closeSync, openSync, renameSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { BUILD, isNewer } from '../base/build.ts'
import { RostrumError } from '../base/errors.ts'
import { tailOf } from '../base/files.ts'
import { type Paths, withTilde } from '../base/paths.ts'
import { isRunning } from '../base/processes.ts'
import { ping } from '../base/socket.ts'
import { withoutSessionVariables } from '../engines/variables.ts'
import { installApp } from './app.ts'

const LONGEST_LOG = 2 ** 20
/** A small young generation keeps the idle daemon's memory down. */
const NODE_FLAGS = ['--max-semi-space-size=2', '--no-warnings']

export async function awaitExit(pid: number): Promise<void> {
  for (const end = Date.now() + 5000; isRunning(pid, null) && Date.now() < end; ) await sleep(10)
}

/** `exited` is set once the process has gone: 0 if it found another daemon running. */
function spawnDaemon(paths: Paths, app: string, env: NodeJS.ProcessEnv): { exited?: number } {
  if ((statSync(paths.log, { throwIfNoEntry: false })?.size ?? 0) > LONGEST_LOG) renameSync(paths.log, `${paths.log}.1`)
  const log = openSync(paths.log, 'a', 0o600)
  const attempt: { exited?: number } = {}
  spawn(process.execPath, [...NODE_FLAGS, join(app, 'daemon.cjs')], {
    cwd: '/',
    detached: true,
    stdio: ['ignore', log, log],
    env: { ...withoutSessionVariables(env), ROSTRUM_HOME: paths.home },
  })
    .on('exit', (code) => Object.assign(attempt, { exited: code ?? 1 }))
    .on('error', () => Object.assign(attempt, { exited: 1 }))
    .unref()
  closeSync(log)
  return attempt
}

/** Resolves when a daemon of this build or a newer one answers. Returns the folder of its build. */
export async function ensureDaemon(paths: Paths, env = process.env, patienceMs = 20_000): Promise<string> {
  const app = installApp(paths)
  let attempt: { exited?: number } | undefined
  let nextTry = 0
  for (const end = Date.now() + patienceMs; Date.now() < end && !attempt?.exited; await sleep(15)) {
    const running = await ping(paths.socket)
    if (running && !isNewer(BUILD, running.build)) return app
    if (running) {
      if (isRunning(running.pid, null)) process.kill(running.pid, 'SIGTERM')
      await awaitExit(running.pid)
    } else if ((!attempt || attempt.exited === 0) && Date.now() >= nextTry) {
      attempt = spawnDaemon(paths, app, env)
      nextTry = Date.now() + 1500
    }
  }
  const why = attempt?.exited ? tailOf(paths.log, 2000).trim().split('\n').at(-1) : 'it does not answer'
  throw new RostrumError('failed', `The daemon did not start: ${why}`, `Its log is ${withTilde(paths.log)}`)
}
