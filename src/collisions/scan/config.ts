import { existsSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import type { Checkout } from '../../base/git.ts'
import { fingerprintOf } from './disk.ts'
import { gitOutput } from './private-git.ts'
import { Recent } from './recent.ts'

export type GitConfig = ReadonlyMap<string, string>

/** Settings that change what git sees or how it merges, and that cannot name a program. */
const HARMLESS = [
  'core.attributesfile',
  'core.autocrlf',
  'core.checkstat',
  'core.eol',
  'core.excludesfile',
  'core.filemode',
  'core.ignorecase',
  'core.precomposeunicode',
  'core.sparsecheckout',
  'core.sparsecheckoutcone',
  'core.symlinks',
  'core.trustctime',
  'diff.renamelimit',
  'diff.renames',
  'extensions.objectformat',
  'index.sparse',
  'merge.directoryrenames',
  'merge.renamelimit',
  'merge.renames',
]

export const harmless = (config: GitConfig) => [...config].filter(([key]) => HARMLESS.includes(key))

export const isOff = (config: GitConfig, key: string) => /^(false|no|off|0|)$/i.test(config.get(key) ?? 'true')

/** The values of `section.NAME.key`, by name. */
export function subsections(config: GitConfig, section: string, key: string): Map<string, string> {
  const found = [...config].filter(([name]) => name.startsWith(`${section}.`) && name.endsWith(`.${key}`))
  return new Map(found.map(([name, value]) => [name.slice(section.length + 1, -key.length - 1), value]))
}

/** Changes when the settings in force do, bar those in included files. Worktrees that share settings share it. */
export function configStamp({ gitDir, commonDir }: Checkout): string {
  const own = join(gitDir, 'config.worktree')
  const files = [join(commonDir, 'config'), join(homedir(), '.gitconfig'), ...(existsSync(own) ? [own] : [])]
  return [commonDir, ...files.map(fingerprintOf)].join()
}

export type ReadConfig = (checkout: Checkout) => Promise<GitConfig>

export function createConfigReader(): ReadConfig {
  const known = new Recent<Promise<GitConfig>>(500)
  return (checkout) => {
    const stamp = configStamp(checkout)
    const read = () => known.set(stamp, readConfig(checkout))
    // The failure of an earlier read may have been that worktree's own, or have passed.
    return known.get(stamp)?.catch(read) ?? read()
  }
}

async function readConfig({ root, gitDir }: Checkout): Promise<GitConfig> {
  const listing = await gitOutput(root, ['config', '--list', '-z'], { env: { GIT_DIR: gitDir } })
  return new Map(
    listing.split('\0').map((record) => {
      const [key = '', ...value] = record.split('\n')
      return [key, value.length ? value.join('\n') : 'true']
    }),
  )
}
