import { readdirSync, readFileSync } from 'node:fs'
import { attempt, LONGEST_PATH, statOf } from '../base/files.ts'
import { type Checkout, findCheckout } from '../base/git.ts'

const LARGEST_FILE = 256 * 1024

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
