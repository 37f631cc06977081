import { type Clock, HOUR } from '../base/clock.ts'
import { currentBranch, findCheckout, repositoryName } from '../base/git.ts'
import { withTilde } from '../base/paths.ts'
import { clip } from '../base/text.ts'
import type { Links } from './links.ts'
import type { Mailbox } from './mailbox.ts'
import { type Caller, sees } from './operation.ts'
import { isLive, type Registry, type Session } from './registry.ts'
import type { Reports } from './reports.ts'

/** How long a session that stopped stays on the board. */
const LINGER = HOUR

export type Board = ReturnType<typeof createBoard>
export type SessionView = ReturnType<Board['view']>

export const whereIs = ({ window, pid, cwd }: Session): string =>
  window ?? (pid ? `pid ${pid} in ${withTilde(cwd)}` : withTilde(cwd))

/** What the session cannot do, in words for the place where the owner would try it. */
export function limitOf(session: Session): string | undefined {
  if (!isLive(session)) return 'gets its mail when it resumes'
  if (!session.connected) return 'not connected: answer in its window'
  if (!session.attended) return 'headless: never woken'
  return session.paused ? 'interrupted: only you can wake it' : session.caveat || undefined
}

type Place = { repository: string | null; branch: string | null }

/** Lasts for one read of the board or the cards, in which many rows share a folder. */
const places = new Map<string, Place>()

export function placeOf({ cwd }: Session): Place {
  if (!places.size) queueMicrotask(() => places.clear())
  if (!places.has(cwd)) places.set(cwd, placeAt(cwd))
  return places.get(cwd) as Place
}

function placeAt(cwd: string): Place {
  const checkout = cwd ? findCheckout(cwd) : undefined
  return {
    repository: checkout ? repositoryName(checkout) : null,
    branch: (checkout && currentBranch(checkout)) ?? null,
  }
}

export function createBoard(deps: {
  clock: Clock
  registry: Registry
  links: Links
  mailbox: Mailbox
  reports: Reports
}) {
  const { clock, registry, links, mailbox, reports } = deps

  function view(session: Session) {
    const { id, name, engine, state, cwd, company, task, lastWords, pid } = session
    const report = reports.latest(session)
    const link = links.of(session)
    return {
      ...{ id, name, engine, state, cwd, company, task, lastWords, pid },
      since: session.stateAt,
      ...placeOf(session),
      link: link?.id ?? null,
      role: links.roleOf(session, link) ?? null,
      window: whereIs(session),
      connected: session.connected === 1,
      limit: limitOf(session) ?? null,
      report: report ? { state: report.state, text: clip(report.text, 500), at: report.at } : null,
      ...mailbox.backlog(session),
    }
  }

  return {
    view,
    list: (caller: Caller) =>
      registry
        .board(clock() - LINGER)
        .filter((session) => sees(caller, session))
        .map(view),
  }
}
