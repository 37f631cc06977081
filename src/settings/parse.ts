import { type Document, isMap, isNode, LineCounter, parseDocument } from 'yaml'
import { RostrumError } from '../base/errors.ts'
import { keyName, type Settings, settingsSchema } from './schema.ts'

const KEYS = Object.keys(settingsSchema.parse({}))

/** Throws an error that names the line. */
export function parseSettings(text: string): Settings {
  const lineCounter = new LineCounter()
  const document = parseDocument(text, { lineCounter, prettyErrors: false })
  const broken = (offset: number, why: string) =>
    new RostrumError('failed', `settings.yaml, line ${lineCounter.linePos(offset).line}: ${why}`)

  const [syntax] = document.errors
  if (syntax) throw broken(syntax.pos[0], syntax.message)
  const parsed = settingsSchema.safeParse(document.toJS())
  const [stray, meant] = parsed.success ? misspelt(parsed.data) : []
  if (stray) throw broken(offsetOf(document, [stray]), `there is no key ${stray}; did you mean ${meant}?`)
  if (parsed.success) return parsed.data
  const [issue] = parsed.error.issues
  const unknown = issue?.code === 'unrecognized_keys' ? issue.keys.slice(0, 1) : []
  const path = [...(issue?.path ?? []), ...unknown]
  const message = unknown.length ? 'there is no such key' : issue?.message
  throw broken(offsetOf(document, path), path.length ? `${path.join('.')}: ${message}` : 'expected "key: value" lines')
}

/** Unknown keys are let be, but one that is all but a known one would silently switch a protection off. */
function misspelt(settings: Settings): [stray: string, meant: string] | [] {
  const without = (word: string) => [word, ...[...word].map((_, at) => word.slice(0, at) + word.slice(at + 1))]
  for (const key of Object.keys(settings).filter((each) => each.length < 40 && !KEYS.includes(each))) {
    const meant = KEYS.find(
      (known) => known[0] === key[0] && without(known).some((form) => without(key).includes(form)),
    )
    if (meant) return [key, meant]
  }
  return []
}

function offsetOf(document: Document, path: PropertyKey[]): number {
  let node: unknown = document.contents
  let offset = 0
  for (const step of path) {
    const pair = isMap(node) ? node.items.find(({ key }) => keyName(String(key)) === keyName(String(step))) : undefined
    if (!isNode(pair?.key)) break
    offset = pair.key.range?.[0] ?? offset
    node = pair.value
  }
  return offset
}
