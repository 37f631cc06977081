import { isMainThread } from 'node:worker_threads'
import type { SessionInfo } from './api.ts'

const SERVERS = ['serve', 'web', 'acp']
const HEADLESS = ['run', 'github']

/** Whether a person can see the session. The full-screen window runs its plugins in a worker. */
export function isAttended({ permission = [] }: SessionInfo, argv = process.argv, inWorker = !isMainThread): boolean {
  if (inWorker || argv.includes('--mini')) return true
  const command = argv.find((word) => SERVERS.includes(word) || HEADLESS.includes(word))
  if (command && HEADLESS.includes(command)) return false
  // `opencode run --attach` makes its session in a server, with questions denied.
  return !permission.some((rule) => rule.permission === 'question' && rule.action === 'deny')
}
