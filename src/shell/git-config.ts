import { dirname, join, resolve } from 'node:path'
import type { Checkout } from '../base/git.ts'
import { expandHome } from '../base/paths.ts'
import { readText } from './disk.ts'
import type { ShellContext } from './types.ts'
import { matchesWildcard } from './wildcard.ts'

const DEEPEST_INCLUDE = 5
const LARGEST_CONFIG = 4 * 1024 * 1024

/** Sections and names ignore case; the subsection between them does not. */
const canonical = (key: string): string => key.replace(/^[^.]*|\.[^.]*$/g, (part) => part.toLowerCase())

/** Git's settings, with every value of a key in the order in which git reads them. */
export class GitConfig {
  private readonly values = new Map<string, string[]>()

  add(key: string, value: string): void {
    if (!this.values.get(canonical(key))?.push(value)) this.values.set(canonical(key), [value])
  }

  all(key: string): string[] {
    return this.values.get(canonical(key)) ?? []
  }

  get(key: string): string | undefined {
    return this.all(key).at(-1)
  }

  isOn(key: string): boolean {
    return /^(true|yes|on|1)$/i.test(this.get(key) ?? '')
  }
}

/** The files of git's settings for this user and this machine. */
export function globalGitConfigFiles({ home, env }: ShellContext): string[] {
  const own = [join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'git/config'), join(home, '.gitconfig')]
  return [env.GIT_CONFIG_SYSTEM ?? '/etc/gitconfig', ...(env.GIT_CONFIG_GLOBAL ? [env.GIT_CONFIG_GLOBAL] : own)]
}

/** Read from the files, because asking git costs a process. Of conditional includes, only `gitdir` is followed. */
export function readGitConfig(checkout: Checkout | undefined, context: ShellContext): GitConfig {
  const config = new GitConfig()
  const locate = (path: string, from: string) => resolve(dirname(from), expandHome(path, context.home))
  const applies = (key: string, from: string): boolean => {
    const folder = /^includeif\.gitdir(?:\/i)?:(.*)\.path$/i.exec(key)?.[1]
    if (folder === undefined || !checkout) return key.toLowerCase() === 'include.path'
    const start = /^[~./]/.test(folder) ? locate(folder, from) : `*/${folder.replace(/\/$/, '')}`
    return matchesWildcard(folder.endsWith('/') ? `${start}/*` : start, checkout.gitDir)
  }
  const read = (file: string, depth: number): void => {
    for (const [key, value] of entriesOf(readText(file, LARGEST_CONFIG) ?? '')) {
      config.add(key, value)
      if (depth < DEEPEST_INCLUDE && applies(key, file)) read(locate(value, file), depth + 1)
    }
  }
  const local = checkout ? [join(checkout.commonDir, 'config'), join(checkout.gitDir, 'config.worktree')] : []
  for (const file of [...globalGitConfigFiles(context), ...local]) read(file, 0)
  return config
}

function* entriesOf(text: string): Generator<[string, string]> {
  let section = ''
  for (const line of text.replace(/\\\r?\n/g, '').split('\n')) {
    const [header = '', name, subsection] = /^\s*\[([\w.-]+)(?:\s+"((?:[^"\\]|\\.)*)")?\]/.exec(line) ?? []
    if (name) section = subsection === undefined ? name : `${name}.${subsection.replace(/\\(.)/g, '$1')}`
    const [, key, value] = /^\s*([a-z][\w-]*)\s*(?:=(.*))?/i.exec(line.slice(header.length)) ?? []
    if (key) yield [`${section}.${key}`, value === undefined ? 'true' : unquote(value)]
  }
}

function unquote(value: string): string {
  const beforeComment = /^(?:"(?:[^"\\]|\\.)*"|\\.|[^"\\#;])*/.exec(value)?.[0] ?? ''
  return beforeComment.trim().replace(/\\(.)|"/g, (_, escaped = '') => (escaped === 'n' ? '\n' : escaped))
}
