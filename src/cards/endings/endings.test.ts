import { readFileSync } from 'node:fs'
import fc from 'fast-check'
import { describe, expect, it } from 'vitest'
import { readEnding } from './index.ts'

interface Case {
  text: string
  expect: 'ask' | 'none'
  options?: string[]
  recommended?: number
}

function casesIn(name: string): Case[] {
  const lines = readFileSync(new URL(`fixtures/${name}.jsonl`, import.meta.url), 'utf8')
    .trim()
    .split('\n')
  return lines.map((line) => JSON.parse(line))
}

const sample = casesIn('sample')
/** Model-written and model-labelled. The rules were tuned on these, so they guard and do not measure. */
const development = [1, 2, 3, 4, 5, 6, 7, 8, 9].flatMap((batch) => casesIn(`batch-${batch}`))
const all = [...sample, ...development]
const lowered = (labels: string[] = []) => labels.join('\n').toLowerCase()

describe('finding an ask', () => {
  it('agrees with the label of every fixture', () => {
    expect(all.filter((one) => readEnding(one.text).ask !== (one.expect === 'ask'))).toEqual([])
  })

  it('says which rule decided', () => {
    expect(readEnding('Shall I merge?').why).toBe('a question put to the owner')
    expect(readEnding('Please confirm the list.').why).toBe('a request to the owner: "please confirm"')
    expect(readEnding('Done. Anything else?').why).toBe('a closing courtesy')
    expect(readEnding('')).toEqual({
      ask: false,
      question: '',
      options: [],
      why: 'no question or request to the owner',
    })
  })

  it('adds up the signs of an implied ask, unless a result follows them', () => {
    const doubt = 'The intended order is unclear. I have not changed it.'
    expect(readEnding(doubt).why).toBe('work held for something that the owner has to settle')
    expect(readEnding(`${doubt} The crash is fixed.`).ask).toBe(false)
  })

  it("applies a language's phrases only to a message that has its marks", () => {
    expect(readEnding('Wybierz jeden.').ask).toBe(true)
    expect(readEnding('Dame Edna is in the seed data.').ask).toBe(false)
  })

  it('reads English the same beside characters outside Latin-1', () => {
    expect(readEnding('🚀 Two names fit — pick one.').why).toBe('a request to the owner: "pick one"')
  })

  it("takes a GitHub alert for the agent's own words", () => {
    expect(readEnding('> [!IMPORTANT]\n> Should I rotate the key?').ask).toBe(true)
  })

  it('reads both ends of a very long message and skips its middle', () => {
    const filler = 'The step ran.\n'.repeat(6000)
    expect(readEnding(`Shall I merge?\n${filler}`).ask).toBe(true)
    expect(readEnding(`${filler}Shall I merge?`).ask).toBe(true)
    expect(readEnding(`${filler}Shall I merge?\n${filler}`).ask).toBe(false)
  })

  it('keeps code and prose apart when the skipped middle opens a fence', () => {
    const filler = 'The step ran.\n'.repeat(6000)
    expect(readEnding(`${filler}\`\`\`\n${filler}\`\`\`\nShall I merge?`).ask).toBe(true)
    expect(readEnding(`${filler}\`\`\`\n${filler}Shall I merge?\n\`\`\``).ask).toBe(false)
  })
})

describe('the question', () => {
  it.each([
    ['CI is green. **Should I merge `fix/cart`?** It is small.', 'Should I merge fix/cart?'],
    ['The spec and the test disagree. Your call.', 'The spec and the test disagree. Your call.'],
    ['Two things:\n\n1. Which port?\n2. Which host?', 'Which port? Which host?'],
    ['Should I keep the\nold route?', 'Should I keep the old route?'],
    ['## Decision needed\n\nThe flag name is taken.', 'Decision needed: The flag name is taken.'],
  ])('is the asking part of %j as plain text', (text, question) => {
    expect(readEnding(text).question).toBe(question)
  })
})

describe('the options', () => {
  it('match the sample exactly, and are empty where it has none', () => {
    for (const { text, options = [] } of sample) expect(readEnding(text).options, text).toEqual(options)
  })

  it('match at least 95% of the development labels, case aside', () => {
    const asks = development.filter((one) => one.expect === 'ask')
    const right = asks.filter(({ text, options }) => lowered(readEnding(text).options) === lowered(options))
    expect(right.length / asks.length).toBeGreaterThanOrEqual(0.95)
  })

  it('carry the recommendation, whether tagged or stated in prose', () => {
    for (const { text, recommended } of development.filter((one) => one.recommended !== undefined)) {
      expect(readEnding(text).recommended, text).toBe(recommended)
    }
  })

  it('carry no recommendation where the message only warns against one', () => {
    expect(readEnding("Which one?\n\n1. Patch\n2. Fork\n\nI don't recommend 2.").recommended).toBeUndefined()
  })
})

describe('any message', () => {
  const settings = { seed: 7, numRuns: 300 }
  const fixture = fc.constantFrom(...all.map(({ text }) => text))
  const piece = fc.constantFrom(
    '\n',
    '\n\n',
    '```',
    '`',
    '**',
    '"',
    '> ',
    '- ',
    '1. ',
    '| ',
    '# ',
    '?',
    ' or ',
    'Should I ',
  )
  const noise = fc
    .array(fc.oneof(piece, fixture, fc.string({ unit: 'binary' })), { maxLength: 12 })
    .map((parts) => parts.join(''))

  it('gives a well-formed result and never throws', () => {
    const property = fc.property(noise, (text) => {
      const { ask, question, options, recommended, why } = readEnding(text)
      expect(question !== '').toBe(ask)
      expect(question.length).toBeLessThanOrEqual(300)
      expect(question + why).not.toContain('\n')
      expect(options).not.toContain('')
      expect(options.length).not.toBe(1)
      if (recommended !== undefined) expect(options[recommended]).toBeDefined()
    })
    fc.assert(property, settings)
  })

  it('asks nothing from inside a code fence or a block quote', () => {
    const property = fc.property(fixture, (text) => {
      expect(readEnding(`It printed:\n\n\`\`\`\`\n${text}\n\`\`\`\``).ask).toBe(false)
      expect(readEnding(`It printed:\n\n${text.replace(/^/gm, '> ')}`).ask).toBe(false)
    })
    fc.assert(property, settings)
  })

  it('reads the same with CRLF line ends', () => {
    const property = fc.property(noise, (text) => {
      const unix = text.replaceAll('\r', '')
      expect(readEnding(unix.replaceAll('\n', '\r\n'))).toEqual(readEnding(unix))
    })
    fc.assert(property, settings)
  })
})
