import { existsSync, statSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { codeOf } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import type { Paths } from '../base/paths.ts'
import { ASK_AGAIN, variableHeader } from '../base/protocol.ts'
import { open, textOf } from '../base/socket.ts'
import { REQUEST_VARIABLE, VARIABLES } from '../engines/variables.ts'

const PATIENCE_MS = 2000
const RESTART_PATIENCE_MS = 5000
/** A daemon that cannot start is not tried again on every tool call. */
const RESTART_PAUSE_MS = 10_000

async function restart(paths: Paths, env: NodeJS.ProcessEnv): Promise<boolean> {
  const failure = join(paths.home, 'restart-failed')
  if (Math.abs(Date.now() - (statSync(failure, { throwIfNoEntry: false })?.mtimeMs ?? 0)) < RESTART_PAUSE_MS)
    return false
  try {
    await (await import('./launch.ts')).ensureDaemon(paths, env, RESTART_PATIENCE_MS)
    return true
  } catch {
    try {
      writeFileSync(failure, '')
    } catch {}
    return false
  }
}

/**
 * An engine's reply to one hook payload; empty for no opinion. A daemon that will wait for the owner says so at once,
 * with an interim reply, and only then is it given longer than two seconds.
 */
export async function answerHook(
  paths: Paths,
  engine: string,
  body: Buffer,
  env: NodeJS.ProcessEnv,
  timedOut = false,
): Promise<string> {
  const variables: NodeJS.ProcessEnv = {
    [REQUEST_VARIABLE]: `${process.pid}-${performance.timeOrigin}-${performance.now()}`,
    ...env,
  }
  const names = [...(VARIABLES[engine]?.hook ?? []), REQUEST_VARIABLE]
  const headers = Object.fromEntries(
    names.map((name) => [variableHeader(name), encodeURIComponent(variables[name] ?? '')]),
  )

  let waiting = false
  for (let failures = 0; !timedOut && !existsSync(paths.off); ) {
    try {
      const response = await open(paths.socket, `/hook/${engine}`, {
        body,
        headers,
        timeoutMs: PATIENCE_MS,
        onWaiting() {
          waiting = true
        },
      })
      const text = await textOf(response)
      failures = 0
      if (response.statusCode === 200) return text === '{}' ? '' : text
      if (response.statusCode !== ASK_AGAIN) break
    } catch (error) {
      if (existsSync(paths.off)) break
      if (waiting) await sleep(Math.min(100 * 2 ** failures, 3000))
      else if (codeOf(error) === 'ETIMEDOUT' || failures > 1) break
      failures++
      if (!(await restart(paths, env)) && !waiting) break
    }
  }
  return existsSync(paths.off) ? '' : (await import('./alone.ts')).decideAlone(paths, engine, body, env)
}

export async function readPayload(input: AsyncIterable<Buffer>): Promise<Buffer> {
  const chunks: Buffer[] = []
  let size = 0
  for await (const chunk of input) {
    size += chunk.length
    if (size <= LIMITS.hookBytes) chunks.push(chunk)
  }
  if (size > LIMITS.hookBytes)
    throw new Error(`The payload is over the limit of ${LIMITS.hookBytes / 2 ** 20} MB, so it was not looked at.`)
  return Buffer.concat(chunks)
}
