import { excerpt } from './hunks.ts'
import { diffLines } from './line-diff.ts'
import type { Hunk } from './types.ts'

/** Two sides that update the same dependency rightly make the same change to these. */
const LOCK_FILE = /(^|\/)([^/]*[.-]lock(\.json|\.yaml|file)?|npm-shrinkwrap\.json|go\.sum)$/

export const mayHoldCounter = (path: string) => !LOCK_FILE.test(path)

/** A number by itself, not the digits in a name such as `sha256`. */
const NUMBER = /(?<![\p{L}\d_])(v?)\d+(?![\p{L}\d]{3})/gu
const shapeOf = (line: string) => line.replace(NUMBER, '$1\0')

/** How one side changed a file. */
export interface Revision {
  /** The lines in which only numbers changed, by their index in the base. */
  renumbered: Map<number, { index: number; line: string }>
  /** Every line removed or added, comparable between sides. */
  changes: Set<string>
}

export function revise(base: string[], side: string[]): Revision {
  const revision: Revision = { renumbered: new Map(), changes: new Set() }
  for (const { from, removed, to, added } of diffLines(base, side) ?? []) {
    const lines = side.slice(to, to + added)
    const shapes: (string | undefined)[] = lines.map(shapeOf)
    for (const line of lines) revision.changes.add(`+${line}`)
    for (const [offset, old] of base.slice(from, from + removed).entries()) {
      revision.changes.add(`-${from + offset}`)
      const match = shapes.indexOf(shapeOf(old))
      const line = lines[match]
      if (line === undefined || line === old) continue
      shapes[match] = undefined
      revision.renumbered.set(from + offset, { index: to + match, line })
    }
  }
  return revision
}

/** The lines whose number both sides changed in the same way, unless one side only `inherited` that change. */
export function sameRenumbering(a: Revision, b: Revision, inherited?: Revision): Hunk[] {
  return [...a.renumbered].flatMap(([at, { index, line }]): Hunk[] => {
    if (inherited?.renumbered.get(at)?.line === line) return []
    const other = b.renumbered.get(at)
    return other?.line === line ? [[excerpt(index, [line]), excerpt(other.index, [line])]] : []
  })
}

export const includes = (a: Revision, b: Revision) => [...b.changes].every((change) => a.changes.has(change))
