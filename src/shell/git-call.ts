import { basename, dirname } from 'node:path'
import { parseLeadingOptions } from './options.ts'
import type { Invocation, Word } from './types.ts'
import { pathOf } from './word.ts'

/** A git command, past its global options. */
export interface GitCall {
  subcommand: string
  args: Word[]
  /** The folder that selects the repository, after `-C`, `--git-dir` and `GIT_DIR`. */
  dir: string | undefined
  /** The settings given with `-c`. */
  config: [key: string, value: string][]
}

/** Undefined for any other program, for help, and for an alias: its expansion is the next invocation. */
export function gitCallOf({ program, args, cwd, env, opens, elsewhere }: Invocation): GitCall | undefined {
  if ((program !== 'git' && program !== 'hub') || opens === 'command') return undefined
  const options = parseLeadingOptions(args, '-C -c --git-dir --work-tree --namespace --config-env')
  const [subcommand, ...rest] = options.operands
  if (!subcommand || options.has('--help', '-h', '--version')) return undefined
  let dir = options.values('-C').reduce((from, folder) => pathOf(folder, from), cwd)
  const gitDir = options.value('--git-dir') ?? env.changes.get('GIT_DIR')
  if (gitDir) dir = pathOf(gitDir, dir)
  if (dir && basename(dir) === '.git') dir = dirname(dir)
  const config = options.values('-c').map(({ text }): [string, string] => {
    const equals = text.indexOf('=')
    return equals < 0 ? [text, 'true'] : [text.slice(0, equals), text.slice(equals + 1)]
  })
  return { subcommand: subcommand.text, args: rest, dir: elsewhere ? undefined : dir, config }
}
