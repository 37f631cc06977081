import * as z from 'zod'
import { BUILD } from '../base/build.ts'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { MCP_ENGINE } from '../base/protocol.ts'
import { cardOperations } from '../cards/operations.ts'
import { viewRule } from '../cards/rules.ts'
import { viewCard } from '../cards/view.ts'
import { collisionOperations } from '../collisions/operations.ts'
import { connectEngines, disconnectEngines } from '../engines/connections.ts'
import { gateOperations } from '../gate/operations.ts'
import { type Caller, type Operation, operation, textUpTo } from '../sessions/operation.ts'
import { sessionOperations } from '../sessions/operations.ts'
import type { Session } from '../sessions/registry.ts'
import { createApprovals } from './approvals.ts'
import type { Callers } from './callers.ts'
import type { Core } from './core.ts'

/** What the operations need from the running process. */
export interface Host {
  app: string
  callers: Callers
  origin(): string
  /** Looks for sessions that have come or gone, so that a read is never behind. */
  refresh(): void
  problems(): string[]
  switchOff(): void
  end(session: Session): void
}

const LOG_ON_DESK = 100

function declare(core: Core, host: Host) {
  const { log, links, board, queue, registry, asks, paths } = core
  const nothing = z.object({})
  const url = ({ role }: Caller) => `${host.origin()}/${role === 'owner' ? `#token=${host.callers.token}` : ''}`
  const entries = (limit: number, { session }: Caller) =>
    log.recent(limit, session?.company).map(({ seq, at, type, text }) => ({ seq, at, type, text }))

  const declared = {
    ...sessionOperations({ ...core, onReport: (session, state, text) => asks.onReport(session, state, text)?.id }),
    ...cardOperations({ ...core, overturn: core.holds.overturn }),
    ...gateOperations(core),
    ...collisionOperations({ ...core, refresh: host.refresh }),

    status: operation({
      who: 'anyone',
      input: nothing,
      run(_, { caller }) {
        host.refresh()
        return {
          daemon: { pid: process.pid, url: url(caller), build: BUILD },
          caller: caller.role,
          link: (caller.session ? links.of(caller.session) : links.adopting())?.id ?? null,
          sessions: board.list(caller),
          holds: core.freezes.list(),
          cards: queue.countOpen(caller.session?.company ?? null),
          problems: caller.role === 'owner' ? host.problems() : [],
        }
      },
    }),

    /** Everything that a live desk shows. */
    desk: operation({
      who: 'owner',
      input: nothing,
      run: (_, { caller }) => ({
        build: BUILD,
        cards: queue.open().map((card) => viewCard(card, registry.get(card.session))),
        sessions: board.list(caller),
        refused: core.holds.refusedCards().map((card) => viewCard(card, registry.get(card.session))),
        ...core.picture.view(caller),
        uncompared: core.picture.problems(),
        freezes: core.freezes.list(),
        rules: core.rules.list().map(viewRule),
        log: entries(LOG_ON_DESK, caller),
        problems: host.problems(),
      }),
    }),

    log: operation({
      who: 'anyone',
      input: z.object({ limit: z.number().int().min(1).max(100_000).default(50) }),
      run: ({ limit }, { caller }) => entries(limit, caller),
    }),

    /** An MCP server that is a session of its own says that it is going. */
    'mcp.end': operation({
      who: 'agent',
      input: nothing,
      run(_, { caller: { session } }) {
        if (session.engine === MCP_ENGINE) host.end(session)
      },
    }),

    /** Opens the link that adopts every session in scope. */
    up: operation({
      who: 'anyone',
      input: nothing,
      run: () => ({ link: (links.adopting() ?? links.create({ adopts: true })).id }),
    }),

    note: operation({
      who: 'owner',
      input: z.object({ note: textUpTo(LIMITS.note) }),
      request: () => "set the owner's note for every session",
      run: ({ note }) => links.setNote(links.adopting() ?? links.create({ adopts: true }), note),
    }),

    ticket: operation({
      who: 'owner',
      input: nothing,
      run: () => `${host.origin()}/#ticket=${host.callers.issueTicket()}`,
    }),

    connect: operation({
      who: 'owner',
      input: nothing,
      request: () => 'connect the engines found, which edits their config (rostrum up --yes)',
      run: () => connectEngines({ paths, app: host.app }),
    }),

    uninstall: operation({
      who: 'owner',
      input: nothing,
      request: () => "remove Rostrum from every engine's config and switch it off",
      run: () => disconnectEngines({ paths, app: host.app }).then(host.switchOff),
    }),

    off: operation({ who: 'owner', input: nothing, request: () => 'switch Rostrum off', run: host.switchOff }),
  }

  const tools = () =>
    Object.entries<Operation>(declared).flatMap(([name, { tool, input }]) =>
      tool ? { ...tool, operation: name, inputSchema: z.toJSONSchema(input, { io: 'input' }) } : [],
    )
  return { ...declared, tools: operation({ who: 'anyone', input: nothing, run: tools }) }
}

export type Operations = ReturnType<typeof declare>
export type OperationName = keyof Operations
export type InputOf<Name extends OperationName> = z.input<Operations[Name]['input']>
export type OutputOf<Name extends OperationName> = Awaited<ReturnType<Operations[Name]['run']>>

export type Invoke = ReturnType<typeof createInvoker>

/** The one way in to every operation: checks the caller, parses the input, runs it. */
export function createInvoker(core: Core, host: Host) {
  const operations = new Map<string, Operation>(Object.entries(declare(core, host)))
  const askOwner = createApprovals(core, (name, input) =>
    invoke(name, input, { role: 'owner' }, new AbortController().signal),
  )

  async function invoke(name: string, given: unknown, caller: Caller, signal: AbortSignal): Promise<unknown> {
    const declared = operations.get(name)
    if (!declared) throw new RostrumError('missing', `There is no operation ${name}.`)
    if (declared.who === 'agent' && caller.role === 'owner')
      throw new RostrumError(
        'usage',
        'This is for an agent to run, inside its session.',
        "It knows the session by the engine's session variable.",
      )
    const barred = declared.who === 'owner' && caller.role === 'agent'
    if (barred && !declared.request)
      throw new RostrumError(
        'refused',
        'Only the owner may do that, and this call comes from an agent.',
        'Do not try another route.',
      )

    const parsed = declared.input.safeParse(given)
    if (!parsed.success) {
      const [issue] = parsed.error.issues
      throw new RostrumError(
        issue?.code === 'too_big' && issue.origin !== 'number' ? 'too_large' : 'usage',
        `${String(issue?.path[0] ?? 'input')} ${issue?.message.replace(/^Invalid input: expected (\w+).*/, 'must be a $1').replace(/^Too (big|small): expected \w+ to/, 'must')}.`,
      )
    }
    if (barred && caller.session) {
      const { session } = caller
      const card = core.db.transaction(() =>
        askOwner(session, name, parsed.data, declared.request?.(parsed.data) ?? name),
      )
      throw new RostrumError(
        'refused',
        `Only the owner may do that, so your request is on the desk as ${card.id}.`,
        'You will be told the answer. Do not try another route.',
      )
    }
    return core.db.transaction(() => declared.run(parsed.data, { caller, signal }))
  }

  return invoke
}
