import { diffLines } from './line-diff.ts'
import type { Excerpt, Hunk } from './types.ts'

/** Not git's seven, which a heading's underline or a committed marker would match. */
export const MARKER_SIZE = 47

const MAX_LINES = 30
const MAX_CHARACTERS = 2000
const [OPEN, MIDDLE, CLOSE] = ['<', '=', '>'].map((sign) => sign.repeat(MARKER_SIZE)) as [string, string, string]

/** One side of a conflict, and its index in the merged file as it would be with every conflict settled that way. */
interface Part {
  at: number
  lines: string[]
}

export interface MarkedFile {
  regions: [Part, Part][]
  settled: [string[], string[]]
}

export function excerpt(index: number, lines: string[]): Excerpt {
  const whole = lines.slice(0, MAX_LINES).join('\n')
  const truncated = lines.length > MAX_LINES || whole.length > MAX_CHARACTERS
  return { start: index + 1, count: lines.length, text: whole.slice(0, MAX_CHARACTERS), truncated }
}

export function parseMarkers(merged: string[]): MarkedFile {
  const { regions, settled }: MarkedFile = { regions: [], settled: [[], []] }
  let side: 0 | 1 | undefined
  for (const line of merged) {
    if (line.startsWith(OPEN)) {
      side = 0
      regions.push([
        { at: settled[0].length, lines: [] },
        { at: settled[1].length, lines: [] },
      ])
    } else if (side === 0 && line.startsWith(MIDDLE)) side = 1
    else if (side === 1 && line.startsWith(CLOSE)) side = undefined
    else if (side === undefined) for (const text of settled) text.push(line)
    else {
      settled[side].push(line)
      regions.at(-1)?.[side].lines.push(line)
    }
  }
  return { regions, settled }
}

/** Numbers the conflicts as in each side's own file. The merged file is shifted by the other side's clean changes. */
export function locate({ regions, settled }: MarkedFile, own: [string[], string[]]): Hunk[] {
  const locator = (side: 0 | 1) => {
    const edits = diffLines(settled[side], own[side]) ?? []
    return ({ at, lines }: Part) => {
      const last = edits.findLast((edit) => edit.from + edit.removed <= at)
      return excerpt(last ? at + last.to + last.added - last.from - last.removed : at, lines)
    }
  }
  const [first, second] = [locator(0), locator(1)]
  return regions.map(([ours, theirs]) => [first(ours), second(theirs)])
}
