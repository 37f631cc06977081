import { createInterface } from 'node:readline'
import { text as readAll } from 'node:stream/consumers'
import { messageOf } from '../base/errors.ts'
import { pathsIn } from '../base/paths.ts'
import { readEnding } from '../cards/endings/index.ts'
import { actionsOf, gateContext } from '../gate/classify.ts'
import { openSettings } from '../settings/file.ts'
import { print, show } from './output.ts'

type Classifier = (text: string) => Promise<{ result: object; lines: string[] }>

const paths = pathsIn()
const settings = openSettings(paths)

const CLASSIFIERS = {
  async command(command) {
    const found = await actionsOf(
      { kind: 'shell', command },
      gateContext(process.cwd(), settings.current(), paths.home),
    )
    const actions = found.map(({ kind, summary, target, flags, why }) => ({ kind, summary, target, flags, why }))
    const lines = actions.map(
      ({ kind, summary, why }) => `${kind === 'rostrum' ? 'Refused' : `Held (${kind})`}: ${summary}. ${why}`,
    )
    return {
      result: { held: actions.length > 0, kind: actions[0]?.kind ?? 'benign', actions },
      lines: lines.length ? lines : ['Not held.'],
    }
  },

  async ending(text) {
    const result = readEnding(text)
    const options = result.options.map((label, place) => `  ${place + 1}. ${label}`)
    return {
      result,
      lines: [
        result.ask ? `Needs the owner: ${result.question}` : 'Does not need the owner.',
        ...options,
        `Why: ${result.why}`,
      ],
    }
  },
} satisfies Record<string, Classifier>

export async function explain(
  what: keyof typeof CLASSIFIERS,
  text: string | undefined,
  { json }: { json?: boolean },
): Promise<void> {
  const classify: Classifier = CLASSIFIERS[what]
  if (text !== undefined || !json) {
    const explained = await classify(text ?? (await readAll(process.stdin)))
    return json ? print(JSON.stringify(explained.result)) : show({}, explained.lines, (lines) => lines)
  }
  let number = 0
  for await (const line of createInterface({ input: process.stdin, crlfDelay: Infinity })) {
    number++
    if (!line.trim()) continue
    // A bad line gets a line too, so that answers stay in step with their questions.
    try {
      const given = JSON.parse(line.trim())?.text
      if (typeof given !== 'string') throw new Error('expected {"text": "…"}')
      print(JSON.stringify((await classify(given)).result))
    } catch (error) {
      print(JSON.stringify({ error: `line ${number}: ${messageOf(error)}` }))
      process.exitCode = 2
    }
  }
}
