import { useSignal } from '@preact/signals'
import { useEffect, useRef } from 'preact/hooks'
import { messageOf } from '../base/errors.ts'
import type { CardView } from '../cards/view.ts'
import { call } from './api.ts'
import { answer, stopTyping } from './state.ts'

/** "Always do this": the rule is shown in full, in the daemon's words, before it can be saved. */
export function Always({ card }: { card: CardView }) {
  const choice = useSignal(card.options[0]?.id ?? '')
  const wide = useSignal(false)
  const days = useSignal(30)
  const shown = useSignal<{ lines: string[]; input?: string }>({ lines: [] })
  const save = useRef<HTMLButtonElement>(null)
  const input = { id: card.id, choices: [choice.value], rule: { wide: wide.value, days: days.value } }
  const key = JSON.stringify(input)

  useEffect(() => {
    call('rules.preview', input).then(
      (lines) => (shown.value = { lines, input: key }),
      (error) => (shown.value = { lines: [messageOf(error)] }),
    )
  }, [key])
  const ready = shown.value.input === key
  useEffect(
    () => void (ready && !save.current?.form?.contains(document.activeElement) && save.current?.focus()),
    [ready],
  )

  return (
    <form
      class="always"
      onSubmit={(event) => {
        event.preventDefault()
        if (ready) void answer(card, input.choices, undefined, input.rule)
      }}
    >
      <p>
        <label>
          Always answer{' '}
          <select onChange={(event) => (choice.value = event.currentTarget.value)}>
            {card.options.map(({ id, label }) => (
              <option key={id} value={id}>
                {label}
              </option>
            ))}
          </select>
        </label>{' '}
        <label>
          for{' '}
          <input
            type="number"
            min={1}
            max={30}
            value={days.value}
            onInput={(event) => (days.value = Number(event.currentTarget.value))}
          />{' '}
          days
        </label>{' '}
        {card.offer && (
          <label>
            <input type="checkbox" onChange={(event) => (wide.value = event.currentTarget.checked)} /> for all such
          </label>
        )}
      </p>
      {shown.value.lines.map((line) => (
        <p key={line} class="notice">
          {line}
        </p>
      ))}
      <footer>
        <button ref={save} type="submit" disabled={!ready}>
          <kbd>↵</kbd> Answer and save the rule
        </button>
        <button type="button" onClick={stopTyping}>
          <kbd>esc</kbd> Cancel
        </button>
      </footer>
    </form>
  )
}
