import { cpSync, existsSync, readdirSync, rmdirSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import type { Site } from './engine.ts'

/** Marks a skill's folder as Rostrum's. One of the same name without it is the owner's, and is never touched. */
const MARK = '.rostrum'

/** Rostrum's skills in a folder that an engine loads skills from. */
export function skillsIn(folder: string) {
  const installed = () =>
    (existsSync(folder) ? readdirSync(folder) : []).filter((name) => existsSync(join(folder, name, MARK)))
  const missing = ({ app }: Site) => readdirSync(join(app, 'skills')).filter((name) => !existsSync(join(folder, name)))

  function clear(): void {
    for (const name of installed()) rmSync(join(folder, name), { recursive: true })
  }

  return {
    installed,
    missing,

    /** Also brings those that are there up to date. */
    install(site: Site): void {
      clear()
      for (const name of missing(site)) {
        cpSync(join(site.app, 'skills', name), join(folder, name), { recursive: true })
        writeFileSync(join(folder, name, MARK), '')
      }
    },

    remove(): void {
      if (!installed().length) return
      clear()
      if (!readdirSync(folder).length) rmdirSync(folder)
    },
  }
}
