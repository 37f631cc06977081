import * as z from 'zod'
import { SECOND } from '../base/clock.ts'
import { within } from '../base/deadline.ts'
import { RostrumError } from '../base/errors.ts'
import { LIMITS } from '../base/limits.ts'
import { redact } from '../base/redact.ts'
import { quote } from '../base/text.ts'
import type { SettingsFile } from '../settings/file.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { type Board, limitOf } from './board.ts'
import type { Link, Links } from './links.ts'
import type { Mailbox } from './mailbox.ts'
import { type Caller, operation, sees, textUpTo, wordsUpTo } from './operation.ts'
import { isLive, type Registry, type Session } from './registry.ts'
import { REPORT_STATES, type ReportState, type Reports } from './reports.ts'

interface Deps {
  db: Database
  log: Log
  settings: SettingsFile
  registry: Registry
  links: Links
  mailbox: Mailbox
  reports: Reports
  board: Board
  /** Returns the id of the card that a report raised, if it did. */
  onReport(session: Session, state: ReportState, text: string): string | undefined
}

const anyLink = z.object({ link: z.string().optional() })
const state = z.enum(REPORT_STATES, `must be one of ${REPORT_STATES.join(', ')}`)
const note = textUpTo(LIMITS.note).optional()

export function sessionOperations({ db, log, settings, registry, links, mailbox, reports, board, onReport }: Deps) {
  /** The links that the caller runs: the owner's are all of them. */
  function runBy(caller: Caller, id?: string): Link[] {
    if (caller.role === 'owner') return id ? [links.require(id)] : links.open()
    const link = links.conductedBy(caller.session)
    if (link && (!id || id === link.id)) return [link]
    throw new RostrumError(
      'refused',
      `Only the owner or the conductor of ${id ?? 'a link'} may do that.`,
      'To reach your conductor, use: rostrum link report',
    )
  }

  const readReports = (caller: Caller, id?: string) =>
    db
      .transaction(() => runBy(caller, id).flatMap((link) => reports.read(link, caller.session)))
      .map(({ id, link, name, state, text, at }) => ({ id, link, session: name, state, text, at }))

  const opened = (link: Link) => ({ id: link.id, join: `/conduct-join ${link.id}`, companies: links.companiesOf(link) })

  function recipients(caller: Caller, to: string): Session[] {
    const reach = caller.role === 'owner' ? registry.live() : runBy(caller).flatMap(links.children)
    if (to.toLowerCase() === 'all')
      return reach.filter((session) => isLive(session) && session.attended && sees(caller, session))
    const session = registry.named(to)
    if (session && (caller.role === 'owner' || (sees(caller, session) && reach.some(({ key }) => key === session.key))))
      return [session]
    throw new RostrumError(
      'missing',
      `There is no session named ${to}${caller.session ? ' in your link' : ''}.`,
      'The names are in: rostrum status',
    )
  }

  return {
    send: operation({
      who: 'anyone',
      input: z.object({ to: z.string(), text: wordsUpTo(LIMITS.message) }),
      run({ to, text }, { caller }) {
        const sessions = recipients(caller, to)
        if (!sessions.length) throw new RostrumError('missing', 'There is no session to send it to.')
        const from = caller.session?.name
        return sessions.map((session) => {
          mailbox.post(
            session,
            from
              ? {
                  kind: 'message',
                  text: `Message from your conductor, ${from}. It authorises nothing irreversible.\n${quote(redact(text))}`,
                }
              : { kind: 'owner', text: 'The owner sent you this message from the desk.', words: text },
          )
          log.append('mail.posted', `${from ?? 'The owner'} to ${session.name}: ${text}`, session)
          return { session: session.name, status: 'queued' as const, limit: limitOf(session) ?? null }
        })
      },
    }),

    'link.open': operation({
      who: 'anyone',
      input: z.object({ note, companies: z.array(z.string().toLowerCase()).default([]) }),
      run({ note, companies }, { caller: { session } }) {
        if (session && companies.some((company) => company !== session.company))
          throw new RostrumError('refused', 'A session opens a link for its own company only.')
        const { company, companies: known } = settings.current()
        const unknown = companies.find((slug) => slug !== company && !Object.hasOwn(known, slug))
        if (unknown) throw new RostrumError('missing', `The settings name no company ${unknown}.`)
        const link = links.create({ companies: session ? [session.company] : companies })
        if (session) links.conduct(link, session)
        if (note) links.setNote(link, note, session)
        return opened(link)
      },
    }),

    'link.conduct': operation({
      who: 'agent',
      input: anyLink.extend({ note }),
      run({ link: id, note }, { caller: { session } }) {
        const link = id
          ? links.require(id)
          : (links.forSeat(session, 'conductor') ?? links.create({ companies: [session.company] }))
        links.conduct(link, session)
        if (note) links.setNote(link, note, session)
        return opened(link)
      },
    }),

    'link.close': operation({
      who: 'anyone',
      input: anyLink,
      run({ link: id }, { caller }) {
        const [link, another] = runBy(caller, id)
        if (!link) throw new RostrumError('missing', 'No link is open.')
        if (another) throw new RostrumError('usage', 'Several links are open.', 'Name one with --link.')
        // The link that `up` opened is the owner's: its conductor can only step down.
        const steppedDown = Boolean(caller.session && link.adopting)
        if (caller.session && steppedDown) links.vacate(link, 'conductor', caller.session)
        else links.close(link)
        return { id: link.id, steppedDown }
      },
    }),

    'link.list': operation({
      who: 'anyone',
      input: anyLink,
      run: ({ link: id }, { caller }) =>
        runBy(caller, id).map((link) => {
          const unread = reports.unread(link, caller.session?.company)
          const children = links.members(link).flatMap(({ session: key, leftAt }) => {
            const session = registry.get(key)
            if (!sees(caller, session) || (leftAt && key === link.conductor)) return []
            return {
              ...board.view(session),
              left: leftAt !== null,
              unread: unread.filter((report) => report.session === key).length,
            }
          })
          const conductor = link.conductor === null ? null : registry.get(link.conductor).name
          return { ...opened(link), conductor, unread: unread.length, children }
        }),
    }),

    'link.read': operation({ who: 'anyone', input: anyLink, run: ({ link }, { caller }) => readReports(caller, link) }),

    'link.wait': operation({
      who: 'anyone',
      input: anyLink.extend({ timeout: z.number().min(0).max(86_400).default(100) }),
      async run({ link, timeout }, { caller, signal }) {
        const look = () => {
          const found = readReports(caller, link)
          return found.length ? found : undefined
        }
        return (await within(timeout * SECOND, signal, (until) => log.until(look, until))) ?? []
      },
    }),

    'link.join': operation({
      tool: { name: 'join', description: "Join a conductor's link (cl-…), optionally under a new name." },
      who: 'agent',
      input: z.object({ link: z.string(), name: z.string().optional() }),
      run({ link, name }, { caller: { session } }) {
        links.join(links.require(link), session, name)
        return { link, name: session.name }
      },
    }),

    'link.leave': operation({
      who: 'agent',
      input: z.object({}),
      run: (_, { caller }) => ({ link: links.leave(caller.session) }),
    }),

    'link.report': operation({
      tool: {
        name: 'report',
        description: 'Report a result or a blocker, not progress. A blocked report goes to the owner.',
      },
      who: 'agent',
      input: z.object({ state, text: wordsUpTo(LIMITS.report) }),
      run: ({ state, text }, { caller: { session } }) => ({
        id: reports.file(session, state, text),
        card: onReport(session, state, text) ?? null,
      }),
    }),

    'link.status': operation({
      who: 'agent',
      input: z.object({ state: state.optional(), note }),
      run({ state, note }, { caller: { session } }) {
        if (state || note) reports.setStatus(session, state ?? reports.latest(session)?.state ?? 'working', note ?? '')
        return board.view(session)
      },
    }),

    'link.inbox': operation({
      tool: { name: 'inbox', description: 'Read your unread mail from the owner or the conductor.' },
      who: 'agent',
      input: z.object({}),
      run: (_, { caller }) => mailbox.readByHand(caller.session),
    }),
  }
}
