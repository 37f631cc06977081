import { styleText } from 'node:util'
import { printable } from '../base/text.ts'

type Style = Parameters<typeof styleText>[0]

export const paint = (style: Style, text: string): string =>
  process.stdout.isTTY && !process.env.NO_COLOR ? styleText(style, text, { validateStream: false }) : text

export const print = (...lines: string[]): void => void process.stdout.write(`${lines.join('\n')}\n`)

/** Prints `data` as JSON, or as the lines that `asLines` makes of it. No text in it can control the terminal. */
export function show<Data>({ json }: { json?: boolean }, data: Data, asLines: (data: Data) => string[]): void {
  if (json) print(JSON.stringify(data))
  else print(...asLines(harmless(data)))
}

/** How a control character looks in JSON. Most data has none, and is spared the walk. */
const MAY_CONTROL = /\\[urbf]|[\u007f-\u009f\u202a-\u202e\u2066-\u2069]/

export function harmless<Data>(data: Data): Data {
  const json = JSON.stringify(data ?? null)
  return MAY_CONTROL.test(json)
    ? JSON.parse(json, (_, value) => (typeof value === 'string' ? printable(value) : value))
    : data
}

/** Aligned columns. The last is left as it is, so free text goes there. */
export function table(rows: string[][]): string[] {
  const widths = (rows[0] ?? []).map((_, column) => Math.max(...rows.map((row) => row[column]?.length ?? 0)))
  return rows.map((row) =>
    row
      .map((cell, column) => cell.padEnd(widths[column] ?? 0))
      .join('  ')
      .trimEnd(),
  )
}

export const indent = (text: string, by = '  '): string => text.replace(/^(?=.)/gm, by)
