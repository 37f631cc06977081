import {
  closeSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  readlinkSync,
  readSync,
  realpathSync,
  statSync,
} from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import writeFileAtomic from 'write-file-atomic'
import { codeOf } from './errors.ts'

/** A file's text, or undefined when there is no such file. */
export function readIfThere(path: string): string | undefined {
  try {
    return readFileSync(path, 'utf8')
  } catch (error) {
    if (codeOf(error) === 'ENOENT' || codeOf(error) === 'ENOTDIR') return undefined
    throw error
  }
}

export const statOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))

/** The last `bytes` of a regular file; nothing for any other. */
export function tailOf(path: string, bytes: number): string {
  const stat = statOf(path)
  if (!stat?.isFile()) return ''
  const buffer = Buffer.alloc(Math.min(bytes, stat.size))
  const file = openSync(path, 'r')
  try {
    return buffer.toString('utf8', 0, readSync(file, buffer, 0, buffer.length, stat.size - buffer.length))
  } finally {
    closeSync(file)
  }
}

/** Replaces a file in one step, through a symlink and with its mode kept. An unchanged file is left alone. */
export function writeWhole(path: string, text: string, mode?: number): void {
  if (readIfThere(path) === text) return
  mkdirSync(dirname(path), { recursive: true, mode: 0o700 })
  writeFileAtomic.sync(path, text, { mode })
}

export const LONGEST_PATH = 4096

/** A command can name any path, so one that is unreadable or malformed counts as absent. */
export function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

/** The path with its symlinks resolved, whether or not its last parts exist yet. */
export function realPath(path: string, hops = 8): string {
  if (path.length > LONGEST_PATH) return path
  let rest = ''
  for (let at = path; at !== dirname(at); at = dirname(at)) {
    if (attempt(() => lstatSync(at, { throwIfNoEntry: false }))) {
      const real = attempt(() => realpathSync.native(at))
      if (real) return join(real, rest)
      const link = hops ? attempt(() => readlinkSync(at)) : undefined
      return link ? realPath(resolve(dirname(at), link, rest), hops - 1) : path
    }
    rest = rest ? `${basename(at)}/${rest}` : basename(at)
  }
  return path
}
