import { lstatSync, readdirSync, readFileSync, readlinkSync, realpathSync, statSync } from 'node:fs'
import { basename, dirname, join, resolve } from 'node:path'
import { type Checkout, findCheckout } from '../base/git.ts'

const LARGEST_FILE = 256 * 1024
const LONGEST_PATH = 4096

/** A command can name any path, so one that is unreadable or malformed counts as absent. */
function attempt<T>(read: () => T): T | undefined {
  try {
    return read()
  } catch {
    return undefined
  }
}

const statOf = (path: string) => attempt(() => statSync(path, { throwIfNoEntry: false }))

export const exists = (path: string): boolean => statOf(path) !== undefined

export const isFolder = (path: string): boolean => statOf(path)?.isDirectory() ?? false

export const namesIn = (folder: string): string[] => attempt(() => readdirSync(folder)) ?? []

export const checkoutAt = (path: string): Checkout | undefined =>
  path.length > LONGEST_PATH ? undefined : attempt(() => findCheckout(path))

/** The text of a regular file. Pipes and devices are never opened, because reading one could block. */
export function readText(path: string, largest = LARGEST_FILE): string | undefined {
  const stat = statOf(path)
  if (!stat?.isFile() || stat.size > largest) return undefined
  const text = attempt(() => readFileSync(path, 'utf8'))
  return text?.includes('\0') ? undefined : text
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
