import { messageOf } from '../base/errors.ts'
import { fenced, quote } from '../base/text.ts'
import type { Card } from '../cards/card.ts'
import type { Session } from '../sessions/registry.ts'
import type { Core } from './core.ts'

/** An agent's request for an owner operation, as a card. On the owner's yes it runs as the owner. */
export function createApprovals(
  { db, queue, asks, mailbox, registry, relay }: Core,
  runAsOwner: (name: string, input: unknown) => Promise<unknown>,
) {
  async function carryOut(card: Card): Promise<void> {
    const { name, input } = JSON.parse(card.data ?? '{}')
    const session = registry.get(card.session)
    // Closed first: after a crash, an operation that did not run is safer than one that ran twice.
    db.transaction(() => queue.relayed(card))
    const result = await runAsOwner(name, input).then(
      () => 'It is done.',
      (error) => `It failed: ${messageOf(error)}`,
    )
    mailbox.post(session, {
      kind: 'message',
      text: `The owner allowed your request (${card.id}). ${result}\n${quote(card.question)}`,
    })
  }

  queue.onChange((card) => {
    if (card.kind !== 'approval' || card.status !== 'answered') return
    if (card.answer?.choices[0] === 'allow') db.afterCommit(() => void carryOut(card))
    else relay.reroute(card)
  })

  return (session: Session, name: string, input: unknown, request: string): Card => {
    const data = JSON.stringify({ name, input })
    const options = [
      { id: 'allow', label: 'Allow' },
      { id: 'deny', label: 'Deny' },
    ]
    return (
      queue.pending(session).find((card) => card.kind === 'approval' && card.data === data) ??
      asks.raise(session, {
        kind: 'approval',
        route: 'feature',
        question: `${session.name} asks to ${request}`,
        context: fenced(`${name} ${JSON.stringify(input)}`),
        options,
        data,
      })
    )
  }
}
