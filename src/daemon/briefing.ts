import { count, oneLine, quote } from '../base/text.ts'
import { ENGINES } from '../engines/index.ts'
import { houseRules } from '../sessions/house-rules.ts'
import type { Link } from '../sessions/links.ts'
import { isLive, type Session } from '../sessions/registry.ts'
import type { Core } from './core.ts'

const MOST_CHILDREN = 40

/** Tells a session what it must know, when it is new and whenever its context was emptied. None of it wakes it. */
export function brief(core: Core, session: Session): void {
  const { mailbox, links } = core
  const howToReport = ENGINES.find(({ name }) => name === session.engine)?.howToReport
  mailbox.post(session, {
    kind: 'notice',
    topic: 'rules',
    text: [houseRules(session.name), howToReport ?? []].flat().join('\n'),
  })
  const link = links.of(session)
  if (!link) return
  links.tellNote(session, link)
  const role = links.roleOf(session)
  if (role === 'conductor')
    mailbox.post(session, { kind: 'notice', topic: 'role', text: openWork(core, session, link) })
  if (role === 'desk') {
    const text = `You are the decision desk of ${link.id}. On a DECISION-DESK line, follow the decision-desk skill.`
    mailbox.post(session, { kind: 'notice', topic: 'role', text })
  }
}

function openWork({ links, reports, queue, board }: Core, conductor: Session, link: Link): string {
  const { company } = conductor
  const children = links.children(link).filter((child) => child.company === company && isLive(child))
  const lines = children.slice(0, MOST_CHILDREN).map((child) => {
    const { name, state, task, report, undelivered } = board.view(child)
    const last = report ? `; last report (${report.state}): ${oneLine(report.text, 80)}` : ''
    return `${name} is ${state}: ${oneLine(task, 60)}${last}${undelivered ? `; ${undelivered} undelivered` : ''}`
  })
  const cards = queue.open().filter((card) => card.company === company)
  return [
    `You are the conductor of ${link.id}; follow the super-conductor skill. Open work:`,
    `${count(reports.unread(link, company).length, 'unread report')} (rostrum link read), ${count(cards.length, 'open card')}, ${count(children.length, 'session')} (rostrum link list).`,
    ...lines.map(quote),
  ].join('\n')
}
