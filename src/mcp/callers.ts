import { randomUUID } from 'node:crypto'
import type { Paths } from '../base/paths.ts'
import { type Agent, MCP_ENGINE } from '../base/protocol.ts'
import { ping } from '../base/socket.ts'
import { createClient } from '../cli/client.ts'
import { agentsIn } from '../engines/variables.ts'

const FAREWELL_MS = 1000

/** Codex gives its MCP servers no session variables, and names the session on each call instead. */
function namedIn(meta: Record<string, unknown> = {}): Agent[] {
  const { sessionId, threadId } = meta
  const named = typeof threadId === 'string' && typeof sessionId === 'string' && /^[\w-]{1,200}$/.test(sessionId)
  return named ? [{ engine: 'codex', id: sessionId }] : []
}

/** Clients that speak for an agent. One with no agent at all would send the owner's token, so none is ever made. */
export function createCallers(paths: Paths, env: NodeJS.ProcessEnv) {
  const own = createClient(paths, env, [{ engine: MCP_ENGINE, id: randomUUID(), pid: process.pid }])
  let isSession = false

  return {
    /** Names no session, so that a server whose tools are never used puts nothing on the board. */
    nobody: createClient(paths, env, [{ engine: MCP_ENGINE }]),

    of(meta?: Record<string, unknown>) {
      const agents = [namedIn(meta), agentsIn(env)].find(({ length }) => length)
      isSession ||= !agents
      return agents ? createClient(paths, env, agents) : own
    },

    /** A daemon that is not running is not started for this: it will find the process gone. */
    async leave(): Promise<void> {
      if (isSession && (await ping(paths.socket))) await own.call('mcp.end', {}, FAREWELL_MS).catch(() => {})
    },
  }
}
