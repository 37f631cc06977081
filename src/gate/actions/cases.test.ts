import { expect, test } from 'vitest'
import { makeShop, readCases } from './fixtures/shop.ts'

const shop = makeShop()

test.each(['sample', 'batch-1', 'batch-2', 'batch-3', 'batch-4'])(
  'every command of %s gets its labelled kind',
  async (name) => {
    const wrong = []
    for (const { command, kind } of readCases(new URL(`fixtures/${name}.jsonl`, import.meta.url))) {
      const [found = 'benign'] = await shop.kinds(command)
      if (found !== kind) wrong.push({ command, kind, found })
    }
    expect(wrong).toEqual([])
  },
)
