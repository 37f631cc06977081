import { closeSync, mkdirSync, openSync, readFileSync, readSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join } from 'node:path'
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

/** The last `bytes` of a regular file; nothing for any other. */
export function tailOf(path: string, bytes: number): string {
  const stat = statSync(path, { throwIfNoEntry: false })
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

/** An absolute path with symlinks resolved as far as it exists. */
export function realPath(path: string): string {
  try {
    return realpathSync.native(path)
  } catch {
    return path === dirname(path) ? path : join(realPath(dirname(path)), basename(path))
  }
}
