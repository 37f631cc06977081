/** `removed` lines at index `from` of the old text became `added` lines at index `to` of the new. */
export interface Edit {
  from: number
  removed: number
  to: number
  added: number
}

/** Bounds the time on the event loop: the search is quadratic in the number of differing lines. */
const MAX_DISTANCE = 1000

export function linesOf(content: Buffer): string[] {
  const lines = content.toString().split('\n')
  if (lines.at(-1) === '') lines.pop()
  return lines
}

/** Myers' shortest edit script; undefined when the texts differ too much. */
export function diffLines(before: string[], after: string[]): Edit[] | undefined {
  const rounds: Int32Array[] = []
  const reach = (d: number, k: number) => rounds[d]?.[k + d] ?? 0
  const inserts = (d: number, k: number) => k === -d || (k !== d && reach(d - 1, k - 1) < reach(d - 1, k + 1))

  const trace = (distance: number, diagonal: number) => {
    const edits: Edit[] = []
    for (let d = distance, k = diagonal; d > 0; d--) {
      const added = Number(inserts(d, k))
      k += added ? 1 : -1
      const from = reach(d - 1, k)
      const edit = { from, removed: 1 - added, to: from - k, added }
      const later = edits.at(-1)
      if (later?.from === from + edit.removed && later.to === edit.to + added) {
        Object.assign(later, { ...edit, removed: later.removed + edit.removed, added: later.added + added })
      } else edits.push(edit)
    }
    return edits.reverse()
  }

  for (let d = 0; d <= MAX_DISTANCE; d++) {
    const round = new Int32Array(2 * d + 1)
    rounds.push(round)
    for (let k = -d; k <= d; k += 2) {
      let x = inserts(d, k) ? reach(d - 1, k + 1) : reach(d - 1, k - 1) + 1
      while (x < before.length && before[x] === after[x - k]) x++
      round[k + d] = x
      if (x >= before.length && x - k >= after.length) return trace(d, k)
    }
  }
  return undefined
}
