import { batch, computed, signal } from '@preact/signals'
import { messageOf } from '../base/errors.ts'
import { serverEvents } from '../base/server-events.ts'
import { moveFocus, NO_FOCUS, refocus } from '../cards/focus.ts'
import type { CardView } from '../cards/view.ts'
import type { InputOf, OutputOf } from '../daemon/operations.ts'
import { call, post } from './api.ts'

/** The daemon sends a heartbeat every ten seconds. */
const SILENCE_MS = 25_000

export const desk = signal<OutputOf<'desk'> | undefined>(undefined)
export const connection = signal<'opening' | 'live' | 'lost' | 'refused'>('opening')
export const now = signal(Date.now())
export const focus = signal(NO_FOCUS)
export const toast = signal<{ text: string; failed?: boolean } | undefined>(undefined)
/** The text box that is open. It outlives its card, so that nothing typed is lost or read as keys. */
export const typing = signal<{ purpose: 'answer' | 'drop' | 'always'; card: CardView } | undefined>(undefined)
export const ticked = signal<Record<string, string[]>>({})

/** Closed from here, and hidden at once, so that the next key goes to the next card. */
const closing = signal<string[]>([])

export const cards = computed(() => {
  const open = (desk.value?.cards ?? []).filter(({ id }) => !closing.value.includes(id))
  const kept = typing.value?.card
  return kept && !open.some(({ id }) => id === kept.id) ? [{ ...kept, status: 'dropped' as const }, ...open] : open
})

const ids = () => cards.value.map(({ id }) => id)
const follow = (byOwner = false) => {
  focus.value = refocus(focus.value, ids(), Date.now(), byOwner)
}

export function stopTyping(): void {
  typing.value = undefined
  follow()
}

export function move(by: number): void {
  focus.value = moveFocus(focus.value, ids(), by)
}

export function select(id: string): void {
  batch(() => {
    typing.value = undefined
    focus.value = { id, place: ids().indexOf(id), readyAt: 0 }
  })
}

/** False, with a word to the owner, while the card in focus is too new for a key or click to have been meant for it. */
function isSettled(): boolean {
  if (Date.now() >= focus.value.readyAt) return true
  toast.value = { text: 'That card has only just come up, so nothing was sent.' }
  return false
}

/** Reports a failure, and returns whether there was none. */
export async function attempt(work: Promise<string>): Promise<boolean> {
  toast.value = await work.then(
    (text) => ({ text }),
    (error) => ({ text: messageOf(error), failed: true }),
  )
  return !toast.value.failed
}

async function close({ id }: CardView, request: Promise<CardView>): Promise<void> {
  const hide = () =>
    batch(() => {
      closing.value = [...closing.value, id]
      typing.value = undefined
      follow(true)
    })
  const keepsText = typing.value !== undefined
  if (!keepsText) hide()
  const done = await attempt(
    request.then((card) => `${card.session}: ${card.answer ?? 'dropped'}${card.limit ? ` (${card.limit})` : ''}`),
  )
  if (done && keepsText) hide()
  if (done) return
  closing.value = closing.value.filter((other) => other !== id)
  follow()
}

export const answer = (card: CardView, choices: string[], text?: string, rule?: InputOf<'answer'>['rule']) =>
  close(card, call('answer', { id: card.id, choices, text, rule }))
export const drop = (card: CardView, note?: string) => close(card, call('drop', { id: card.id, note }))

export function begin(purpose: 'answer' | 'drop' | 'always', card: CardView): void {
  const possible = { answer: card.answerable, drop: true, always: card.canMakeRule }[purpose]
  if (possible && isSettled()) typing.value = { purpose, card }
}

export function choose(card: CardView, option: string): void {
  if (!card.answerable || !isSettled()) return
  const before = ticked.value[card.id] ?? []
  if (card.multi)
    ticked.value = {
      ...ticked.value,
      [card.id]: before.includes(option) ? before.filter((id) => id !== option) : [...before, option],
    }
  else if (card.options.length) void answer(card, [option])
  else void answer(card, [], option)
}

function receive(next: OutputOf<'desk'>): void {
  // After an upgrade the page is older than its daemon.
  if (desk.value && desk.value.build !== next.build && !typing.value) location.reload()
  const first = !desk.value
  desk.value = next
  closing.value = closing.value.filter((id) => next.cards.some((card) => card.id === id))
  follow(first)
}

async function* textOf(body: ReadableStream<Uint8Array<ArrayBuffer>>): AsyncGenerator<string> {
  const reader = body.pipeThrough(new TextDecoderStream()).getReader()
  for (let read = await reader.read(); !read.done; read = await reader.read()) yield read.value
}

export async function stayLive(): Promise<never> {
  setInterval(() => {
    now.value = Date.now()
  }, 1000)
  for (;;) {
    const silence = new AbortController()
    let timer: ReturnType<typeof setTimeout> | undefined
    const response = await post('/events', {}, silence.signal).catch(() => undefined)
    try {
      for await (const data of response?.ok && response.body ? serverEvents(textOf(response.body)) : []) {
        clearTimeout(timer)
        timer = setTimeout(() => silence.abort(), SILENCE_MS)
        batch(() => {
          connection.value = 'live'
          now.value = Date.now()
          if (data) receive(JSON.parse(data))
        })
      }
    } catch {}
    connection.value = response?.status === 403 ? 'refused' : 'lost'
    await new Promise((resolve) => setTimeout(resolve, 700))
  }
}
