import { createHash } from 'node:crypto'
import { createReadStream } from 'node:fs'
import { type GitConfig, isOff, subsections } from './config.ts'
import { fingerprintOf } from './disk.ts'
import { Recent } from './recent.ts'

export const ATTRIBUTES = ['text', 'eol', 'ident', 'filter', 'working-tree-encoding', 'merge'] as const

/** A value is `set`, `unset` or the attribute's text. Unspecified attributes are left out. */
export type Attributes = Partial<Record<(typeof ATTRIBUTES)[number], string>>

export const isBinary = (content: Buffer) => content.subarray(0, 8000).includes(0)

/** The clean filters that the user's own git would run. */
export const filtersOf = (config: GitConfig) =>
  new Set([...subsections(config, 'filter', 'clean').keys(), ...subsections(config, 'filter', 'process').keys()])

/** False when no attribute but a filter could make git store anything other than these bytes. */
export const mayBeConverted = (content: Buffer) =>
  content.includes('\r\n') || content.includes('$Id:') || content.includes(0)

/** The bytes that `git add` would store, filters aside. `indexed` reads the version that git has now. */
export async function asStored(
  content: Buffer,
  { text, eol, ident }: Attributes,
  config: GitConfig,
  indexed: () => Promise<Buffer | undefined>,
): Promise<Buffer> {
  const autocrlf = config.has('core.autocrlf') && !isOff(config, 'core.autocrlf')
  const rule = text ?? (eol ? 'set' : autocrlf ? 'auto' : 'unset')
  let stored = content.toString('latin1')
  if (ident === 'set') stored = stored.replace(/\$Id:[^$\n]*\$/g, () => '$Id$')
  // Git leaves alone what does not look like text, and what was committed with CRLF.
  const guessed = rule === 'auto' && !/\0|\r(?!\n)/.test(stored) && !(await indexed())?.includes('\r\n')
  if (rule === 'set' || guessed) stored = stored.replaceAll('\r\n', '\n')
  return Buffer.from(stored, 'latin1')
}

const LFS_HEADER = 'version https://git-lfs.github.com/spec/v1\n'
export const isLfsPointer = (content: Buffer) => content.toString('latin1', 0, LFS_HEADER.length) === LFS_HEADER
const pointers = new Recent<Buffer>(5000)

/** What the LFS filter would store for a file, worked out without running it. */
export function lfsPointer(file: string): Promise<Buffer> {
  return pointers.obtain(file + fingerprintOf(file), async () => {
    const hash = createHash('sha256')
    let size = 0
    let start: Buffer = Buffer.alloc(0)
    for await (const chunk of createReadStream(file)) {
      if (size === 0) start = chunk
      size += chunk.length
      hash.update(chunk)
    }
    const passesThrough = size === 0 || (size < 1024 && isLfsPointer(start))
    return Buffer.from(passesThrough ? start : `${LFS_HEADER}oid sha256:${hash.digest('hex')}\nsize ${size}\n`)
  })
}
