import type { Clock } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import type { Asks } from '../cards/asks.ts'
import { answerText, type Card } from '../cards/card.ts'
import type { Queue } from '../cards/queue.ts'
import { wasDismissed } from '../cards/relay.ts'
import type { Call } from '../sessions/events.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Grant, Grants } from './grants.ts'
import type { Subject } from './subject.ts'
import { contextOf, headingOf, SAY, whatChanged } from './wording.ts'

const OPTIONS = [
  { id: 'go', label: 'Go' },
  { id: 'hold', label: 'Hold' },
]

export type Holds = ReturnType<typeof createHolds>

interface Deps {
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  queue: Queue
  asks: Asks
  grants: Grants
}

/** The cards of the gate. Only the option `go` grants; any other answer, in any words, refuses. */
export function createHolds({ clock, registry, mailbox, queue, asks, grants }: Deps) {
  const refusalOf = (card: Card) =>
    SAY.refused(card.id, grants.ofCard(card.seq), card.answer ? answerText(card) : (card.reason ?? ''))

  queue.onChange((card) => {
    if (card.kind !== 'hold' || card.status === 'open' || card.status === 'relayed') return
    const actions = grants.ofCard(card.seq)
    const go = card.status === 'answered' && card.answer?.choices[0] === 'go'
    const refused = card.status === 'answered' || wasDismissed(card)
    for (const grant of actions)
      grants.move(grant, go ? 'granted' : refused ? 'refused' : 'void', { decidedAt: clock() })
    if (card.route !== 'feature' || !refused) return
    const session = registry.get(card.session)
    if (card.answer)
      mailbox.post(session, { kind: 'owner', card: card.id, text: go ? SAY.go(card.id, actions) : refusalOf(card) })
    else mailbox.post(session, { kind: 'notice', text: refusalOf(card) })
  })

  /** Voids what stood for an earlier state of these actions, and says how the new request differs. */
  function supersede(session: Session, subjects: Subject[]): string[] {
    const notes = new Set<string>()
    for (const subject of subjects) {
      const earlier = grants.about(session, subject)
      const [last] = earlier
      const recent = last && (['asked', 'granted'].includes(last.status) || grants.isFresh(last))
      const changed = recent && whatChanged(last, subject, grants.isFresh(last))
      if (last && changed) notes.add(`Since ${queue.get(last.card).id}, ${changed}.`)
      for (const grant of earlier) {
        const card = queue.get(grant.card)
        const { commit, tree } = JSON.parse(grant.pin)
        if (card.status === 'open') queue.drop(card, 'replaced by a newer request')
        // Other flags are another request, and leave the first standing.
        else if (commit !== subject.pin.commit || tree !== subject.pin.tree || grant.status === 'refused')
          grants.move(grant, 'void')
      }
    }
    return [...notes]
  }

  /** Refusals that a go could still overturn: those of live sessions, where the owner has not typed since. */
  const overturnable = () =>
    grants.refused().filter(({ session: key, decidedAt }) => {
      const session = registry.get(key)
      return isLive(session) && decidedAt >= session.typedAt
    })

  return {
    refusalOf: (grant: Grant) => refusalOf(queue.get(grant.card)),

    /** One card for all that a call still needs. With `inDialog`, the window's own dialog may answer it too. */
    raise(session: Session, call: Call, subjects: Subject[], inDialog: boolean): { card: Card; notes: string[] } {
      const asked = subjects.map((subject) => grants.standing(session, subject))
      const [first] = asked
      if (first && asked.every((grant) => grant?.card === first.card)) {
        const card = queue.get(first.card)
        return { card: inDialog && card.call === null ? queue.amend(card, { call: call.key }) : card, notes: [] }
      }
      const notes = supersede(session, subjects)
      const [offer] = subjects.map((subject) => subject.offer)
      const card = asks.raise(session, {
        kind: 'hold',
        route: 'feature',
        question: headingOf(subjects),
        context: contextOf(subjects, call, notes),
        options: OPTIONS,
        call: inDialog ? call.key : null,
        scopes: subjects.map(({ scope }) => scope),
        offer: subjects.every((subject) => subject.offer?.kind === offer?.kind) ? offer : undefined,
      })
      for (const subject of subjects) grants.ask(card.seq, session, call.key, subject)
      return { card, notes }
    },

    refusedCards: () => [...new Set(overturnable().map(({ card }) => card))].map(queue.get),

    /** The owner's go for something refused earlier. The closed card stays as it was, and a copy carries the go. */
    overturn(card: Card): Card {
      const refused = grants.ofCard(card.seq).filter(({ status }) => status === 'refused')
      if (!refused.length)
        throw new RostrumError('duplicate', `${card.id} is closed, and nothing that it held is waiting for a go.`)
      const { kind, question, context, options, scopes } = card
      const copy = queue.raise(registry.get(card.session), {
        kind,
        question,
        context,
        options,
        scopes,
        route: 'feature',
        quiet: true,
      })
      for (const grant of refused) grants.move(grant, 'granted', { card: copy.seq, decidedAt: clock() })
      return copy
    },
  }
}
