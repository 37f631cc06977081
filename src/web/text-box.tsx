import { useLayoutEffect, useRef } from 'preact/hooks'

interface Props {
  label: string
  /** Returns whether to empty the box. */
  onSend(text: string): Promise<unknown>
  focused?: boolean
  session?: string
}

/** Enter sends, and Shift-Enter starts a new line. */
export function TextBox({ label, onSend, focused, session }: Props) {
  const box = useRef<HTMLTextAreaElement>(null)
  const sending = useRef(false)
  useLayoutEffect(() => void (focused && box.current?.focus()), [focused])

  async function send(event: Event): Promise<void> {
    event.preventDefault()
    const field = box.current
    if (!field || sending.current) return
    sending.current = true
    if (await onSend(field.value.trim())) field.value = ''
    sending.current = false
  }

  return (
    <form class="text-box" onSubmit={send}>
      <textarea
        ref={box}
        rows={1}
        aria-label={label}
        placeholder={label}
        data-message={session}
        onKeyDown={(event) => event.key === 'Enter' && !event.shiftKey && !event.isComposing && send(event)}
      />
      <button type="submit">Send</button>
    </form>
  )
}
