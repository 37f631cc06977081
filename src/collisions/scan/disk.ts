import { type BigIntStats, lstatSync, readFileSync, type Stats } from 'node:fs'
import { lstat, readdir } from 'node:fs/promises'
import { isAbsolute, join, relative, resolve } from 'node:path'
import { codeOf } from '../../base/errors.ts'

const NOT_THERE = new Set(['ENOENT', 'ENOTDIR', 'EISDIR'])

/** Turns "no such file" into undefined, and throws everything else. */
export function unlessAbsent(error: unknown): undefined {
  if (!NOT_THERE.has(codeOf(error) ?? '')) throw error
}

export function textOf(path: string): string | undefined {
  try {
    return statOf(path) && readFileSync(path, 'utf8')
  } catch (error) {
    return unlessAbsent(error)
  }
}

export function statOf(path: string): BigIntStats | undefined {
  try {
    return lstatSync(path, { bigint: true, throwIfNoEntry: false })
  } catch (error) {
    return unlessAbsent(error)
  }
}

export function fingerprintOf(path: string): string {
  const stat = statOf(path)
  return stat ? [stat.mode, stat.size, stat.mtimeNs, stat.ctimeNs, stat.ino].map((n) => n.toString(36)).join('.') : '-'
}

/** `path` relative to `root`; undefined when it lies outside. The root itself is `''`. */
export function inside(root: string, path: string): string | undefined {
  const result = relative(root, resolve(root, path))
  return result === '..' || result.startsWith('../') || isAbsolute(result) ? undefined : result
}

export const covers = (folder: string, path: string) => !folder || path === folder || path.startsWith(`${folder}/`)

export const namesIn = async (folder: string) => (await readdir(folder).catch(unlessAbsent)) ?? []

/** Everything but folders at or below `path`. Symbolic links are not followed. */
export async function* filesAt(path: string): AsyncGenerator<[string, Stats]> {
  const stat = await lstat(path).catch(unlessAbsent)
  if (stat?.isDirectory()) for (const name of await namesIn(path)) yield* filesAt(join(path, name))
  else if (stat) yield [path, stat]
}
