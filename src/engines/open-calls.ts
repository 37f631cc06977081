import type { Call, Dialog, Happening } from '../sessions/events.ts'
import { callOf } from './calls.ts'

const MOST_SESSIONS = 500
const MOST_CALLS = 50

/** What an adapter remembers of each session. One that dies says no goodbye, so the longest unheard makes room. */
export function perSession<State>(fresh: () => State): (id: string) => State {
  const states = new Map<string, State>()
  return (id) => {
    const state = states.get(id) ?? fresh()
    states.delete(id)
    states.set(id, state)
    if (states.size > MOST_SESSIONS) states.delete(states.keys().next().value as string)
    return state
  }
}

interface OpenCall {
  call: Call
  /** Few calls come to a dialog, so its text is made only then. */
  dialog(): Dialog
  asked?: true
}

/** One session's calls that have no result yet, for an engine that says a dialog has opened but not for which call. */
export function openCalls() {
  let open: OpenCall[] = []

  return {
    begin(call: Call, dialog: () => Dialog): void {
      open = [...open.slice(1 - MOST_CALLS), { call, dialog }]
    },

    end({ key }: Call): void {
      const first = open.find(({ call }) => call.key === key)
      open = open.filter((other) => other !== first)
    },

    clear(): void {
      open = []
    },

    some: (fits: (call: Call) => boolean) => open.some(({ call }) => fits(call)),
    asked: () => open.findLast(({ asked }) => asked)?.call,

    /** The dialog of the latest call that fits. If none does, a permission is still worth a card, in the engine's `words`. */
    dialog(fits: (call: Call) => boolean, words?: string): Happening {
      const found = open.findLast(({ call, asked }) => !asked && fits(call))
      if (found) {
        found.asked = true
        return { type: 'ask.opened', answeredBy: 'window', call: found.call, dialog: found.dialog() }
      }
      if (!words) return { type: 'session.seen' }
      const call = callOf(words, { kind: 'other' })
      return {
        type: 'ask.opened',
        answeredBy: 'window',
        call,
        dialog: { kind: 'permission', question: words, detail: '' },
      }
    },
  }
}
