import { type FSWatcher, statSync, watch } from 'node:fs'
import { DAY } from '../../base/clock.ts'
import { tailOf } from '../../base/files.ts'
import type { Happening, SessionEvent } from '../../sessions/events.ts'

const MOST_BYTES = 2 ** 24
/** Inside a message's own text the quotes would be escaped, so nothing that the model says can match. */
const CANCELLED = '"type":"info","content":"Request cancelled."'
const FAILED = /"type":"error","content":("\[API Error(?:[^"\\]|\\.)*")/

export function endingIn(rows: string): Happening | undefined {
  if (rows.includes(CANCELLED)) return { type: 'turn.interrupted', refused: rows.includes('User denied execution') }
  const error = FAILED.exec(rows)?.[1]
  return error ? { type: 'turn.end', text: '', error: JSON.parse(error) } : undefined
}

const watching = new Map<string, { watcher: FSWatcher; expiry: NodeJS.Timeout }>()
const sizeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.size ?? 0

function stop(id: string): void {
  const { watcher, expiry } = watching.get(id) ?? {}
  watcher?.close()
  clearTimeout(expiry)
  watching.delete(id)
}

/** No hook fires on Esc, on a refused dialog or on a failed request. While a turn runs, its transcript is watched for them. */
export function watchTurn({ type, session }: SessionEvent, emit: (event: SessionEvent) => void): void {
  const { id, transcript } = session
  if (type === 'turn.end' || type === 'session.end' || type === 'prompt') stop(id)
  if (!transcript || watching.has(id) || !['prompt', 'tool.before', 'tool.after', 'ask.opened'].includes(type)) return

  let read = 0
  function look(): void {
    try {
      const size = sizeOf(transcript as string)
      const ending = size > read && endingIn(tailOf(transcript as string, Math.min(size - read, MOST_BYTES)))
      // If the file grew meanwhile, that was not the stretch that was meant, and the next look covers it again.
      if (sizeOf(transcript as string) === size) read = size
      if (!ending) return
      stop(id)
      emit({ ...ending, session })
    } catch {
      stop(id)
    }
  }
  try {
    read = sizeOf(transcript)
    const watcher = watch(transcript, { persistent: false }, look).on('error', () => stop(id))
    watching.set(id, { watcher, expiry: setTimeout(stop, DAY, id).unref() })
  } catch {
    // The transcript is not there yet, and the turn's next event tries again.
  }
}
