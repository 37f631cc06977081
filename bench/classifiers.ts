import { readEnding } from '../src/cards/endings/index.ts'
import { makeShop, readCases } from '../src/gate/actions/fixtures/shop.ts'
import { median, timed } from './figures.ts'

async function score(file, positive, decide) {
  const results = []
  for (const item of readCases(file)) {
    let found
    const ms = await timed(async () => (found = await decide(item)))
    results.push({ ms, found, expected: item.expect === positive })
  }
  const share = (expected) => {
    const some = results.filter((result) => result.expected === expected)
    const hits = some.filter(({ found }) => found).length
    return { value: (100 * hits) / some.length, unit: `% (${hits} of ${some.length})` }
  }
  return { hit: share(true), alarm: share(false), ms: median(results.map(({ ms }) => ms)) }
}

/** Both sets are model-written and model-labelled, and neither classifier was tuned on its set. */
export async function run() {
  const { classify } = makeShop()
  const endings = await score('src/cards/endings/held-out.jsonl', 'ask', ({ text }) => readEnding(text).ask)
  const commands = await score(
    'src/gate/actions/held-out.jsonl',
    'hold',
    async ({ command }) => (await classify(command)).length > 0,
  )
  const rows = [
    { measure: 'Questions in prose found', ...endings.hit, target: '90%' },
    { measure: 'Other endings taken for questions', ...endings.alarm, target: 'under 5%' },
    { measure: 'Irreversible commands held', ...commands.hit, target: '98%' },
    { measure: 'Harmless commands held', ...commands.alarm, target: '2%' },
    { measure: 'Classifying a command, median', value: commands.ms, unit: 'ms', target: '0.5 ms' },
  ]
  for (const [name, make] of Object.entries({
    heredoc: (size) => `cat > a <<'E'\n${'some text\n'.repeat(size / 10)}E`,
    'short commands': (size) => 'touch a/b\n'.repeat(size / 10),
  }))
    for (const size of [10_000, 100_000, 1_000_000])
      rows.push({
        measure: `Classifying ${size / 1000} KB of ${name}`,
        value: await timed(() => classify(make(size))),
        unit: 'ms',
      })
  return rows
}
