import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratch } from '../../testing/scratch.ts'
import { createScanner } from './index.ts'
import { diffLines } from './line-diff.ts'
import { replay } from './testing/replay.ts'

test('uncommitted work gets the verdict that git merge gives once it is committed', { timeout: 120_000 }, async () => {
  const scanner = createScanner({ storeDir: scratch() })
  const verdicts = new Set()
  for (let seed = 0; seed < 30; seed++) {
    const { predicted, real, problems } = await replay(scanner, scratch(), seed)
    expect({ seed, conflict: predicted, problems }).toEqual({ seed, conflict: real, problems: [] })
    verdicts.add(real)
  }
  expect(verdicts.size).toBe(2)
})

test('a line diff turns the old text into the new', () => {
  const lines = fc.array(fc.constantFrom('a', 'b', 'c'))
  const property = fc.property(lines, lines, (before, after) => {
    const patched = [...before]
    for (const { from, removed, to, added } of diffLines(before, after).toReversed()) {
      patched.splice(from, removed, ...after.slice(to, to + added))
    }
    expect(patched).toEqual(after)
  })
  fc.assert(property, { seed: 1, numRuns: 500 })
})
