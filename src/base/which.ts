import { statSync } from 'node:fs'
import { delimiter, isAbsolute, join } from 'node:path'

/** The program of this name on PATH, or else in one of the `more` folders. */
export function which(name: string, ...more: string[]): string | undefined {
  const folders = [...(process.env.PATH ?? '').split(delimiter).filter(isAbsolute), ...more]
  return folders.map((folder) => join(folder, name)).find(isProgram)
}

function isProgram(path: string): boolean {
  try {
    const stat = statSync(path)
    return stat.isFile() && (stat.mode & 0o111) !== 0
  } catch {
    return false
  }
}
