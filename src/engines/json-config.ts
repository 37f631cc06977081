import { rmSync } from 'node:fs'
import { basename, join } from 'node:path'
import { isDeepStrictEqual } from 'node:util'
import {
  applyEdits,
  findNodeAtLocation,
  getNodeValue,
  modify,
  type ParseError,
  parseTree,
  printParseErrorCode,
} from 'jsonc-parser'
import { RostrumError } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import { withTilde } from '../base/paths.ts'

/** One entry of ours in somebody else's JSON file: a key's value or, with `item`, one element of a list. */
export interface Entry {
  path: string[]
  value: unknown
  item?: true
}

/** What Rostrum did to a file, kept so that exactly that can be undone. */
interface Receipt {
  file: string
  /** The backup of the file as it was; null if there was no file. */
  backup: string | null
  /** The text that Rostrum left, while nobody else's edit has come between it and the backup. */
  written: string | null
  added: Entry[]
  /** The objects and lists that exist only to hold our entries, outermost first. */
  containers: string[][]
}

export const describeEntry = ({ path, value, item }: Entry): string =>
  `${path.join('.')} ${item ? '+=' : '='} ${JSON.stringify(value)}`

const BOM = '\ufeff'
const plain = (value: unknown) => JSON.parse(JSON.stringify(value))

/** A config file's text, as it is edited. In a path, -1 is the end of a list. */
export interface Document {
  refuse(why: string): Error
  text(): string
  get(path: string[]): unknown
  set(path: (string | number)[], value: unknown): void
  remove(path: string[], index?: number): void
}

export const refusalOf = (file: string) => (why: string) =>
  new RostrumError('failed', `${withTilde(file)} ${why}, so it was left as it is.`, 'Mend it and run this again.')

function jsonDocument(file: string, saved: string | undefined): Document {
  const bom = saved?.startsWith(BOM) ? BOM : ''
  let text = saved?.slice(bom.length).trim() ? saved.slice(bom.length) : '{}\n'
  const refuse = refusalOf(file)

  const errors: ParseError[] = []
  const root = parseTree(text, errors, { allowTrailingComma: true })
  const [error] = errors
  if (error)
    throw refuse(
      `does not parse (${printParseErrorCode(error.error)} on line ${text.slice(0, error.offset).split('\n').length})`,
    )
  if (root?.type !== 'object') throw refuse('does not hold a JSON object')

  const indent = /^[ \t]+(?=")/m.exec(text)?.[0] ?? '  '
  const formattingOptions = {
    insertSpaces: indent[0] === ' ',
    tabSize: indent.length,
    eol: text.includes('\r\n') ? '\r\n' : '\n',
  }
  const node = (path: string[]) => findNodeAtLocation(parseTree(text) ?? root, path)

  return {
    refuse,
    text: () => bom + text,
    get(path: string[]): unknown {
      const found = node(path)
      return found && plain(getNodeValue(found))
    },
    set(path: (string | number)[], value: unknown): void {
      text = applyEdits(text, modify(text, path, value, { formattingOptions }))
    },
    /** Cuts a value and one comma, and nothing else: the library's own removal takes neighbouring comments with it. */
    remove(path: string[], index?: number): void {
      const found = index === undefined ? node(path)?.parent : node(path)?.children?.[index]
      const siblings = found?.parent?.children
      if (!found?.parent || !siblings) return
      const place = siblings.indexOf(found)
      const end = found.offset + found.length
      const commaAfter = (offset: number) =>
        /^(?:\s|\/\/.*|\/\*[\s\S]*?\*\/)*/.exec(text.slice(offset))?.[0].length ?? 0
      const previous = siblings[place - 1]
      const commas = [end, ...(previous ? [previous.offset + previous.length] : [])].map(
        (from) => from + commaAfter(from),
      )
      const comma = commas.find((offset) => text[offset] === ',')
      const before = text.slice(0, found.offset)
      const start = /\/\/.*\s*$/.test(before) ? found.offset : before.trimEnd().length
      const cuts = [
        { offset: start, length: end - start },
        ...(comma === undefined ? [] : [{ offset: comma, length: 1 }]),
      ]
      text = applyEdits(
        text,
        cuts.map((cut) => ({ ...cut, content: '' })),
      )
    },
  }
}

const placeIn = (list: unknown, value: unknown) =>
  Array.isArray(list) ? list.findIndex((item) => isDeepStrictEqual(item, value)) : -1

const has = (document: Document, { path, value, item }: Entry) =>
  item ? placeIn(document.get(path), value) >= 0 : isDeepStrictEqual(document.get(path), value)

/** Edits an engine's JSON config in place: comments, order and other entries stay, and every write is backed up. */
export function jsonConfig(
  file: string,
  { receipt: receiptFile, backups }: { receipt: string; backups: string },
  documentOf = jsonDocument,
) {
  const readReceipt = (): Receipt | undefined => JSON.parse(readIfThere(receiptFile) ?? 'null') ?? undefined

  function backUp(path: string, text: string): string {
    const backup = join(backups, `${new Date().toISOString().replaceAll(':', '')}-${basename(path)}`)
    writeWhole(backup, text, 0o600)
    return backup
  }

  return {
    /** The entries that the file lacks. */
    missing(entries: Entry[]): Entry[] {
      const document = documentOf(file, readIfThere(file))
      return entries.filter((entry) => !has(document, entry))
    },

    added: (): Entry[] => readReceipt()?.added ?? [],

    add(entries: Entry[]): void {
      const saved = readIfThere(file)
      const document = documentOf(file, saved)
      const missing = entries.filter((entry) => !has(document, entry))
      if (!missing.length) return
      const earlier = readReceipt()
      const containers = earlier?.containers ?? []
      for (const { path, value, item } of missing) {
        for (let depth = 1; depth < path.length + Number(Boolean(item)); depth++) {
          const container = document.get(path.slice(0, depth))
          const list = depth === path.length
          if (container === undefined) containers.push(path.slice(0, depth))
          else if (typeof container !== 'object' || container === null || Array.isArray(container) !== list)
            throw document.refuse(
              `has something other than ${list ? 'a list' : 'an object'} at ${path.slice(0, depth).join('.')}`,
            )
        }
        document.set(item ? [...path, -1] : path, value)
      }
      const backup = saved === undefined ? null : backUp(file, saved)
      const unbroken = !earlier || earlier.written === saved
      const receipt: Receipt = {
        file,
        backup: earlier ? earlier.backup : backup,
        written: unbroken ? document.text() : null,
        added: [...(earlier?.added ?? []), ...missing],
        containers,
      }
      writeWhole(receiptFile, JSON.stringify(receipt), 0o600)
      writeWhole(file, document.text())
    },

    /** Takes out what `add` put in. A file that nobody else has edited since gets its very bytes back. */
    undo(): void {
      const receipt = readReceipt()
      const saved = receipt && readIfThere(receipt.file)
      if (receipt && saved !== undefined) {
        const document = documentOf(receipt.file, saved)
        for (const entry of receipt.added)
          if (!entry.item) document.remove(entry.path)
          else if (has(document, entry)) document.remove(entry.path, placeIn(document.get(entry.path), entry.value))
        for (const path of receipt.containers.toReversed())
          if (!Object.keys(document.get(path) ?? [0]).length) document.remove(path)
        const untouched = saved === receipt.written
        backUp(receipt.file, saved)
        if (untouched && receipt.backup === null) rmSync(receipt.file)
        else
          writeWhole(
            receipt.file,
            (untouched && receipt.backup ? readIfThere(receipt.backup) : undefined) ?? document.text(),
          )
      }
      rmSync(receiptFile, { force: true })
    },
  }
}
