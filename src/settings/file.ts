import { readFileSync, statSync } from 'node:fs'
import { messageOf } from '../base/errors.ts'
import { readIfThere, writeWhole } from '../base/files.ts'
import type { Paths } from '../base/paths.ts'
import { parseSettings } from './parse.ts'
import type { Settings } from './schema.ts'

const LARGEST_FILE = 2 ** 20

export type SettingsFile = ReturnType<typeof openSettings>

/**
 * The settings in force. Each read looks at the file's stamp, so an edit applies to the very next decision. A broken
 * file keeps the last good settings, across restarts too: falling back to none would drop the companies' walls.
 */
export function openSettings(paths: Pick<Paths, 'settings' | 'lastGoodSettings'>) {
  let stamp: string | undefined
  let settings: Settings | undefined
  let problem: string | undefined

  const lastGood = (): Settings => settings ?? parseSettings(readIfThere(paths.lastGoodSettings) ?? '')

  function current(): Settings {
    const stat = statSync(paths.settings, { throwIfNoEntry: false })
    const now = `${stat?.ino} ${stat?.size} ${stat?.ctimeMs}`
    if (settings && now === stamp) return settings
    stamp = now
    try {
      if (stat && stat.size > LARGEST_FILE) throw new Error('settings.yaml is over the limit of 1 MB')
      const text = stat ? new TextDecoder().decode(readFileSync(paths.settings)) : ''
      // An editor's save, or a slip, can leave the file missing or empty for a moment.
      if (!text.trim() && Object.keys(lastGood().companies).length)
        throw new Error(
          'settings.yaml is missing or empty, so its companies stay in force. To remove them, write: companies: {}',
        )
      settings = parseSettings(text)
      problem = undefined
      if (stat || readIfThere(paths.lastGoodSettings)) writeWhole(paths.lastGoodSettings, text, 0o600)
    } catch (error) {
      problem = messageOf(error)
      settings = lastGood()
    }
    return settings
  }

  return {
    current,
    /** Why the file as it stands is not in force. */
    problem(): string | undefined {
      current()
      return problem
    },
  }
}
