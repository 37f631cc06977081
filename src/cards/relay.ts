import { clip, quote } from '../base/text.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry } from '../sessions/registry.ts'
import { answerText, type Card } from './card.ts'
import { type Queue, requireOpen } from './queue.ts'

/** Takes answers back as mail. The heading only says that there is an answer: it never reads one as a yes. */
export function relayByMail({ queue, mailbox, registry }: { queue: Queue; mailbox: Mailbox; registry: Registry }) {
  function send(card: Card): void {
    const text = `${['alert', 'collision'].includes(card.kind) ? 'Rostrum asked the owner' : 'You asked the owner'} (${card.id}):\n${quote(clip(card.question, 600))}\nThe owner's answer, given ${card.answer?.via}, comes with this note exactly as it was.`
    mailbox.post(registry.get(card.session), { kind: 'owner', text, words: answerText(card), card: card.id })
  }

  queue.onChange((card) => {
    if (card.status === 'answered' && card.route === 'mail') send(card)
  })
  mailbox.onDelivered((mail) => {
    const card = mail.card === null ? undefined : queue.require(mail.card)
    if (card?.status === 'answered') queue.relayed(card)
  })

  return {
    /** For an answer whose own way back has closed. */
    reroute: (card: Card) => send(queue.amend(card, { route: 'mail' })),

    /** The owner's drop. A session that waits for mail is told so at its next turn. */
    dismiss(card: Card, note?: string): Card {
      requireOpen(card)
      if ((card.route === 'mail' && !['alert', 'collision'].includes(card.kind)) || card.kind === 'approval') {
        const said = note ? `\nThe owner's note:\n${quote(note)}` : ''
        const text = `The owner dropped your question (${card.id}) unanswered. That is no go; do not ask it again.\n${quote(clip(card.question, 600))}${said}`
        mailbox.post(registry.get(card.session), { kind: 'notice', text })
      }
      return queue.drop(card, note ? `${DISMISSED}: ${note}` : DISMISSED)
    },
  }
}

const DISMISSED = 'dropped by the owner'

export const wasDismissed = ({ reason }: Card): boolean => reason?.startsWith(DISMISSED) ?? false

export type Relay = ReturnType<typeof relayByMail>
