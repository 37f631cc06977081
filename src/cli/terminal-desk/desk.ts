import { emitKeypressEvents, type Key } from 'node:readline'
import { setTimeout as sleep } from 'node:timers/promises'
import { messageOf, RostrumError } from '../../base/errors.ts'
import { serverEvents } from '../../base/server-events.ts'
import { printable } from '../../base/text.ts'
import { keyedOf, moveFocus, NO_FOCUS, refocus } from '../../cards/focus.ts'
import type { CardView } from '../../cards/view.ts'
import { createClient } from '../client.ts'
import { atTerminal } from '../confirm.ts'
import { harmless } from '../output.ts'
import { render, type Screen } from './screen.ts'

/** The alternate screen, with no cursor, no wrapping, and pastes marked so that they are never read as keys. */
const ENTER = '\x1b[?1049h\x1b[?25l\x1b[?7l\x1b[?2004h'
const LEAVE = '\x1b[?2004l\x1b[?7h\x1b[?25h\x1b[?1049l'

export async function desk(): Promise<void> {
  if (!atTerminal())
    throw new RostrumError('usage', 'The desk needs a terminal.', 'In a script, use rostrum cards and rostrum answer.')
  const { stdin, stdout } = process
  const client = createClient()
  const screen: Screen = {
    desk: harmless(await client.call('desk', {})),
    lost: false,
    ticked: [],
    scrolled: 0,
    message: '',
  }
  /** Closed from here, and hidden at once, so that the next key goes to the next card. */
  const closing = new Set<string>()
  let focus = NO_FOCUS
  let pasting = false

  const waiting = () => (screen.desk?.cards ?? []).filter(({ id }) => !closing.has(id))
  const ids = () => waiting().map(({ id }) => id)

  function draw(byOwner = false): void {
    focus = refocus(focus, ids(), Date.now(), byOwner)
    if (screen.card?.id !== focus.id) Object.assign(screen, { ticked: [], scrolled: 0 })
    screen.card = waiting().find(({ id }) => id === focus.id)
    const shown = { ...screen, desk: screen.desk && { ...screen.desk, cards: waiting() } }
    stdout.write(`\x1b[H${render(shown, stdout.columns, stdout.rows).join('\x1b[K\r\n')}\x1b[K\x1b[J`)
  }

  async function close({ id }: CardView, request: Promise<CardView>): Promise<void> {
    closing.add(id)
    draw(true)
    screen.message = await request.then(
      (card) => printable(`${id} ${card.answer ? `answered: ${card.answer}` : card.reason}`),
      (error) => {
        closing.delete(id)
        return printable(messageOf(error))
      },
    )
    draw()
  }

  function onTyping(typing: NonNullable<Screen['typing']>, character: string | undefined, { name }: Key): void {
    const { card, purpose, text } = typing
    if (name === 'escape') screen.typing = undefined
    else if (name === 'backspace') typing.text = [...text].slice(0, -1).join('')
    else if (name !== 'return' && name !== 'enter') typing.text += printable(character ?? '')
    else if (pasting) typing.text += ' '
    else if (purpose === 'drop' || text.trim()) {
      screen.typing = undefined
      const { id } = card
      void close(
        card,
        purpose === 'drop'
          ? client.call('drop', { id, note: text || undefined })
          : client.call('answer', { id, text, choices: screen.ticked }),
      )
    }
  }

  function onCardKey(card: CardView, character: string | undefined, { name }: Key): void {
    const option = /^[1-9]$/.test(character ?? '') ? keyedOf(card)[Number(character) - 1] : undefined
    const answer = (choices: string[]) => close(card, client.call('answer', { id: card.id, choices }))
    if (name === 'space') screen.scrolled++
    else if (name === 'd') screen.typing = { purpose: 'drop', card, text: '' }
    else if (!card.answerable) screen.message = `Answer it in its window: ${card.window}`
    else if (name === 't') screen.typing = { purpose: 'answer', card, text: '' }
    else if (name === 'return' && screen.ticked.length) void answer(screen.ticked)
    else if (option?.reply) void close(card, client.call('answer', { id: card.id, text: option.label }))
    else if (option && !card.multi) void answer([option.id])
    else if (option)
      screen.ticked = screen.ticked.includes(option.id)
        ? screen.ticked.filter((id) => id !== option.id)
        : [...screen.ticked, option.id]
  }

  emitKeypressEvents(stdin)
  stdin.setRawMode(true).on('keypress', (character: string | undefined, key: Key) => {
    const { name = '' } = key
    if (name.startsWith('paste-')) pasting = name === 'paste-start'
    else if (key.ctrl && name === 'c') process.exit()
    else if (screen.typing) onTyping(screen.typing, character, key)
    else if (pasting) return
    else if (name === 'q') process.exit()
    else if (['j', 'down', 'k', 'up'].includes(name))
      focus = moveFocus(focus, ids(), name === 'j' || name === 'down' ? 1 : -1)
    else if (Date.now() < focus.readyAt) screen.message = 'That card has only just come up, so the key was ignored.'
    else if (screen.card) onCardKey(screen.card, character, key)
    draw()
  })
  process.on('exit', () => stdout.write(LEAVE)).on('SIGTERM', () => process.exit())
  stdout.on('resize', draw).write(ENTER)
  draw(true)

  for (; ; await sleep(500)) {
    try {
      for await (const data of serverEvents((await client.events()).setEncoding('utf8'))) {
        Object.assign(screen, { lost: false }, data && { desk: harmless(JSON.parse(data)) })
        draw()
      }
    } catch {}
    screen.lost = true
    draw()
  }
}
