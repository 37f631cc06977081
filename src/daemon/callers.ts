import { createHash, randomBytes, timingSafeEqual } from 'node:crypto'
import { MINUTE } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { type Credentials, MCP_ENGINE } from '../base/protocol.ts'
import { redactAlways } from '../base/redact.ts'
import { ENGINES } from '../engines/index.ts'
import type { Caller } from '../sessions/operation.ts'
import type { Core } from './core.ts'
import type { Dispatch } from './dispatch.ts'

const BY_MCP = { route: 'hooks', caveat: 'reads mail only with its inbox tool' } as const

const secret = () => randomBytes(24).toString('hex')
const digest = (text: string) => createHash('sha256').update(text).digest()

export type Callers = ReturnType<typeof createCallers>

/** Tells the owner from the agents. */
export function createCallers({ paths, registry, clock }: Core, dispatch: Dispatch) {
  const token = readIfThere(paths.token)?.trim() || secret()
  writeWhole(paths.token, token, 0o600)
  redactAlways(token)
  const tickets = new Map<string, number>()
  const isToken = (given = '') => timingSafeEqual(digest(given), digest(token))

  return {
    token,
    isToken,

    /** Whatever carries a session's variables or descends from its process is that session, token or no token. */
    identify({ agents: carried = [], pid, cwd, token: given }: Credentials): Caller {
      const agents = carried.map((agent) => ({
        ...agent,
        id: ENGINES.find(({ name }) => name === agent.engine)?.sessionOfShell?.(agent, pid, paths) ?? agent.id,
      }))
      // Of nested sessions, the innermost is the latest.
      const [named] = agents
        .flatMap(({ engine, id }) => (id && registry.find(engine, id)) || [])
        .sort((a, b) => b.key - a.key)
      const agent = agents.find(({ id }) => id) ?? agents[0]
      const facts = { cwd, ...(agent?.engine === MCP_ENGINE && BY_MCP) }
      const adopted = () =>
        agent?.id
          ? dispatch.observe({ type: 'session.seen', session: { ...agent, id: agent.id, ...facts } })
          : undefined
      const session = named ?? adopted() ?? (pid ? registry.owning(pid) : undefined)
      if (session) return { role: 'agent', session }
      if (agent)
        throw new RostrumError(
          'refused',
          `This runs inside a ${agent.engine} session that Rostrum does not know.`,
          'The owner can run it in a terminal of their own.',
        )
      if (!isToken(given))
        throw new RostrumError('refused', 'This needs the owner token.', 'Open the desk with: rostrum open')
      return { role: 'owner' }
    },

    /** A browser's command line is visible to every user, so it gets a ticket that works once instead of the token. */
    issueTicket(): string {
      const ticket = secret()
      tickets.set(ticket, clock() + MINUTE)
      return ticket
    },

    redeem(ticket: string): string {
      const expires = tickets.get(ticket) ?? 0
      tickets.delete(ticket)
      if (expires < clock())
        throw new RostrumError('refused', 'This link has been used or has expired.', 'Open the desk with: rostrum open')
      return token
    },
  }
}
