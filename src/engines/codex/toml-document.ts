import { isDeepStrictEqual } from 'node:util'
import { parse, patch } from '@decimalturn/toml-patch'
import { messageOf } from '../../base/errors.ts'
import { oneLine } from '../../base/text.ts'
import { type Document, refusalOf } from '../json-config.ts'

type Table = Record<string, unknown>

const isTable = (value: unknown): value is Table => typeof value === 'object' && value !== null && !Array.isArray(value)
const at = (root: unknown, path: string[]) => path.reduce((node, key) => (isTable(node) ? node[key] : undefined), root)
const plain = (value: unknown) =>
  JSON.parse(JSON.stringify(value, (_, part) => (typeof part === 'bigint' ? `${part}` : part)))

/** JSON's strings, and lists of them, are TOML's too. */
function tableText(path: string[], table: Table, eol: string): string {
  const key = (name: string) => (/^[\w-]+$/.test(name) ? name : JSON.stringify(name))
  const lines = Object.entries(table).map(([name, value]) => `${key(name)} = ${JSON.stringify(value)}`)
  return ['', `[${path.map(key).join('.')}]`, ...lines, ''].join(eol)
}

/** A TOML file for `jsonConfig` to edit. An edit is kept only if the new text reads back as what was meant. */
export function tomlDocument(file: string, saved: string | undefined): Document {
  const refuse = refusalOf(file)
  let text = saved ?? ''
  const eol = text.includes('\r\n') ? '\r\n' : '\n'
  let root: Table
  try {
    root = parse(text)
  } catch (error) {
    throw refuse(`does not parse (${oneLine(messageOf(error), 120)})`)
  }

  /** A table that is empty can be written or left out. */
  const meaning = (value: unknown): unknown =>
    isTable(value)
      ? Object.fromEntries(
          Object.entries(value)
            .map(([key, part]) => [key, meaning(part)])
            .filter(([, part]) => !isDeepStrictEqual(part, {})),
        )
      : value

  function rewrite(...attempts: (() => string)[]): void {
    const meant = meaning(plain(root))
    for (const attempt of [...attempts, () => patch(text, root)]) {
      try {
        const next = attempt()
        if (!isDeepStrictEqual(meaning(plain(parse(next))), meant)) continue
        text = next
        root = parse(next)
        return
      } catch {}
    }
    throw refuse('is laid out in a way that Rostrum cannot edit safely')
  }

  return {
    refuse,
    text: () => text,
    get(path) {
      const value = at(root, path)
      return value === undefined ? undefined : plain(value)
    },
    /** The library would write a new table inline, where Codex and its users expect a section. */
    set(given, value) {
      const path = given.map(String)
      const key = path.at(-1) as string
      const parent = path.slice(0, -1)
      let table = root
      for (const name of parent) {
        table[name] ??= {}
        table = table[name] as Table
      }
      table[key] = value
      const section = isTable(value) ? tableText(path, value, eol) : tableText(parent, { [key]: value }, eol)
      rewrite(() => (text.trim() ? text.replace(/(?<!\n)$/, eol) + section : text + section.trimStart()))
    },
    /** The library's own removal of a section takes the comments next to it too. */
    remove(path) {
      const [parent, value] = [at(root, path.slice(0, -1)), at(root, path)]
      if (!isTable(parent) || value === undefined) return
      const section = isTable(value) ? tableText(path, value, eol) : undefined
      delete parent[path.at(-1) as string]
      rewrite(...(section ? [() => text.replace(section, ''), () => text.replace(section.trimStart(), '')] : []))
    },
  }
}
