import { randomBytes } from 'node:crypto'
import type { Clock } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { redact } from '../base/redact.ts'
import { quote } from '../base/text.ts'
import type { SettingsFile } from '../settings/file.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { Mailbox } from './mailbox.ts'
import { isLive, type Registry, type Session } from './registry.ts'

export type Link = {
  id: string
  /** Opened by `up`. It adopts every session in scope, and its scope follows the `company` setting. */
  adopting: 0 | 1
  /** A JSON list of slugs. */
  companies: string
  note: string
  /** Who wrote the note: a session's key, or null for the owner. */
  noteBy: number | null
  conductor: number | null
  desk: number | null
  /** The company whose sessions it adopts in the adopting link's place. */
  gathers: string | null
  closedAt: number | null
}

export type Membership = { link: string; session: number; explicit: 0 | 1; joinedAt: number; leftAt: number | null }

const MIGRATIONS = [
  `CREATE TABLE links (id TEXT PRIMARY KEY, adopting INTEGER NOT NULL, companies TEXT NOT NULL, note TEXT NOT NULL,
     noteBy INTEGER, conductor INTEGER REFERENCES sessions ON DELETE SET NULL,
     desk INTEGER REFERENCES sessions ON DELETE SET NULL, openedAt INTEGER NOT NULL, closedAt INTEGER, gathers TEXT);
   CREATE TABLE members (link TEXT NOT NULL REFERENCES links, session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE,
     explicit INTEGER NOT NULL, joinedAt INTEGER NOT NULL, leftAt INTEGER);
   CREATE UNIQUE INDEX one_link_per_session ON members (session) WHERE leftAt IS NULL;
   CREATE INDEX members_session ON members (session);
   CREATE INDEX members_link ON members (link)`,
]

export type Links = ReturnType<typeof createLinks>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  settings: SettingsFile
  registry: Registry
  mailbox: Mailbox
}

export function createLinks({ db, log, clock, settings, registry, mailbox }: Deps) {
  migrate(db, 'links', MIGRATIONS)

  const open = () => db.all<Link>('SELECT * FROM links WHERE closedAt IS NULL ORDER BY openedAt')
  const byId = (id: string) => db.get<Link>('SELECT * FROM links WHERE id = ? AND closedAt IS NULL', id)
  const adopting = () => db.get<Link>('SELECT * FROM links WHERE adopting AND closedAt IS NULL')
  const conductedBy = ({ key }: Session) =>
    db.get<Link>('SELECT * FROM links WHERE conductor = ? AND closedAt IS NULL', key)
  const membership = ({ key }: Session) =>
    db.get<Membership>('SELECT * FROM members WHERE session = ? AND leftAt IS NULL', key)
  const members = ({ id }: Link) =>
    db.all<Membership>('SELECT * FROM members WHERE link = ? ORDER BY joinedAt, rowid', id)
  const children = (link: Link) => members(link).flatMap(({ session, leftAt }) => (leftAt ? [] : registry.get(session)))

  function of(session: Session): Link | undefined {
    const member = membership(session)
    return member ? byId(member.link) : conductedBy(session)
  }

  /** An empty list means every company. */
  const companiesOf = (link: Link): string[] =>
    link.adopting ? [settings.current().company].filter(Boolean) : JSON.parse(link.companies)
  const admits = (link: Link, { company }: Session) =>
    [company, undefined].includes(companiesOf(link)[0]) || companiesOf(link).includes(company)

  function tellNote(session: Session, link: Link): void {
    const author = link.noteBy === null ? undefined : registry.get(link.noteBy)
    if (!link.note || (link.noteBy !== null && author?.company !== session.company)) return
    const text = `Standing note from ${author ? `the conductor, ${author.name}` : 'the owner'}:\n${quote(link.note)}`
    mailbox.post(session, { kind: 'notice', topic: 'note', text })
  }

  function remove(session: Session): void {
    db.run('UPDATE members SET leftAt = ? WHERE session = ? AND leftAt IS NULL', clock(), session.key)
    db.run('UPDATE links SET desk = NULL WHERE desk = ?', session.key)
    mailbox.withdraw(session, 'note')
  }

  function add(session: Session, link: Link, explicit: 0 | 1): void {
    if (membership(session)?.link === link.id) {
      db.run('UPDATE members SET explicit = ? WHERE session = ? AND leftAt IS NULL', explicit, session.key)
      return
    }
    remove(session)
    db.run('DELETE FROM members WHERE link = ? AND session = ?', link.id, session.key)
    db.insert('members', { link: link.id, session: session.key, explicit, joinedAt: clock() })
    tellNote(session, link)
  }

  /** Puts a session in its parent's link, or else the adopting one, unless it has a link or chose to leave one. */
  function gather(session: Session): void {
    const hasLeft = db.get(
      'SELECT 1 FROM members JOIN links ON id = link WHERE session = ? AND explicit AND closedAt IS NULL',
      session.key,
    )
    if (hasLeft || of(session)) return
    const parent = session.parent === null ? undefined : registry.get(session.parent)
    const link = [parent && of(parent), open().find(({ gathers }) => gathers === session.company), adopting()].find(
      (candidate) => candidate && admits(candidate, session),
    )
    if (link) add(session, link, 0)
  }

  function requireAdmission(link: Link, session: Session): void {
    if (!admits(link, session))
      throw new RostrumError(
        'refused',
        `${link.id} is for another company's sessions.`,
        'Joining never widens a company.',
      )
  }

  function requireUnattached(session: Session): void {
    const conducted = conductedBy(session)
    if (conducted)
      throw new RostrumError(
        'duplicate',
        `${session.name} conducts ${conducted.id}, and a conductor joins no link.`,
        'Close it first with: rostrum link close',
      )
    const member = membership(session)
    if (member?.explicit)
      throw new RostrumError(
        'duplicate',
        `${session.name} has already joined ${member.link}.`,
        'Leave it first with: rostrum link leave',
      )
  }

  /** A seat is free when its session is gone. */
  function seat(link: Link, role: 'conductor' | 'desk', session: Session): void {
    const holder = link[role] === null ? undefined : registry.get(link[role])
    if (holder?.key === session.key) return
    const title = role === 'desk' ? 'decision desk' : role
    if (holder && isLive(holder) && !registry.isGone(holder))
      throw new RostrumError(
        'duplicate',
        `${link.id} already has a ${title}.`,
        `One session is the ${title} of a link.`,
      )
    db.run(`UPDATE links SET ${role} = ? WHERE id = ?`, session.key, link.id)
    link[role] = session.key
    log.append('link.seated', `${session.name} is the ${title} of ${link.id}`, session)
  }

  function create({ adopts = false, companies = [] as string[] }): Link {
    const id = `cl-${randomBytes(4).toString('hex')}`
    db.insert('links', {
      id,
      adopting: adopts ? 1 : 0,
      companies: JSON.stringify(companies),
      note: '',
      openedAt: clock(),
    })
    log.append('link.opened', `Link ${id} is open`)
    if (adopts) registry.live().forEach(gather)
    return byId(id) as Link
  }

  return {
    create,
    open,
    of,
    adopting,
    conductedBy,
    members,
    children,
    companiesOf,
    tellNote,
    gather,

    require(id: string): Link {
      const link = byId(id)
      if (!link)
        throw new RostrumError('missing', `There is no open link ${id}.`, 'Ask its conductor or the owner for the id.')
      return link
    },

    roleOf(session: Session, link = of(session)): 'conductor' | 'desk' | undefined {
      return link?.conductor === session.key ? 'conductor' : link?.desk === session.key ? 'desk' : undefined
    },

    setNote(link: Link, text: string, author?: Session): void {
      const note = redact(text)
      if (note === link.note) return
      if (author && link.note && link.noteBy === null)
        throw new RostrumError(
          'refused',
          `${link.id} has the owner's note.`,
          'Only the owner replaces it, with: rostrum up --note',
        )
      Object.assign(link, { note, noteBy: author?.key ?? null })
      db.run('UPDATE links SET note = ?, noteBy = ? WHERE id = ?', note, link.noteBy, link.id)
      const conductor = link.conductor === null || author ? [] : [registry.get(link.conductor)]
      for (const session of [...children(link), ...conductor]) {
        mailbox.withdraw(session, 'note')
        tellNote(session, link)
      }
      log.append('link.note', `The note of ${link.id} is now: ${note || '(none)'}`)
    },

    conduct(link: Link, session: Session): void {
      if (link.conductor === session.key) return
      requireAdmission(link, session)
      requireUnattached(session)
      seat(link, 'conductor', session)
      remove(session)
      tellNote(session, link)
    },

    /** The link in which a session would take a seat. Where another company's session has it, its company gets a link of its own. */
    forSeat(session: Session, role: 'conductor' | 'desk'): Link | undefined {
      const link = of(session)
      const holder = link?.[role] ? registry.get(link[role]) : undefined
      if (!link?.adopting || !holder || !isLive(holder) || holder.company === session.company) return link
      const own = create({ companies: [session.company] })
      Object.assign(own, { note: link.noteBy === null ? link.note : '' })
      db.run('UPDATE links SET gathers = ?, note = ? WHERE id = ?', session.company, own.note, own.id)
      for (const child of children(link))
        if (child.company === session.company && !membership(child)?.explicit) add(child, own, 0)
      return of(session)
    },

    seatDesk: (link: Link, session: Session) => seat(link, 'desk', session),

    vacate(link: Link, role: 'conductor' | 'desk', session: Session): void {
      db.run(`UPDATE links SET ${role} = NULL WHERE id = ?`, link.id)
      log.append('link.vacated', `${session.name} is no longer the ${role} of ${link.id}`, session)
      gather(session)
    },

    join(link: Link, session: Session, name?: string): void {
      requireUnattached(session)
      requireAdmission(link, session)
      if (name !== undefined) registry.rename(session, name)
      add(session, link, 1)
      log.append('link.joined', `${session.name} joined ${link.id}`, session)
    },

    leave(session: Session): string {
      const member = membership(session)
      if (!member) throw new RostrumError('missing', `${session.name} is in no link.`)
      // Leaving is a choice, which adoption must not undo.
      db.run('UPDATE members SET explicit = 1 WHERE session = ? AND leftAt IS NULL', session.key)
      remove(session)
      log.append('link.left', `${session.name} left ${member.link}`, session)
      return member.link
    },

    close(link: Link): void {
      const former = [...children(link), ...(link.conductor === null ? [] : [registry.get(link.conductor)])]
      db.run('UPDATE links SET closedAt = ? WHERE id = ?', clock(), link.id)
      former.forEach(remove)
      former.forEach(gather)
      log.append('link.closed', `Link ${link.id} is closed`)
    },

    /** After the companies changed: nobody stays in a link that would not admit them now. */
    rescope(): void {
      for (const link of open()) {
        for (const session of children(link)) if (!admits(link, session)) remove(session)
        if (link.conductor !== null && !admits(link, registry.get(link.conductor)))
          db.run('UPDATE links SET conductor = NULL WHERE id = ?', link.id)
      }
      registry.live().forEach(gather)
    },
  }
}
