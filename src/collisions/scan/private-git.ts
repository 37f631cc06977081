import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { RostrumError } from '../../base/errors.ts'
import { git } from '../../base/git.ts'
import type { RunOptions } from '../../base/run.ts'

/** A daemon that was started from a git hook inherits these, and they would point git at the wrong repository. */
const NO_LOCATION: NodeJS.ProcessEnv = Object.fromEntries(
  ['DIR', 'WORK_TREE', 'COMMON_DIR', 'INDEX_FILE', 'OBJECT_DIRECTORY', 'ALTERNATE_OBJECT_DIRECTORIES'].map((name) => [
    `GIT_${name}`,
    undefined,
  ]),
)

/** Git's output. Throws its complaint when it fails. */
export async function gitOutput(cwd: string, args: string[], options: RunOptions = {}): Promise<string> {
  const { code, stdout, stderr } = await git(cwd, args, { ...options, env: { ...NO_LOCATION, ...options.env } })
  if (code === 0) return stdout
  const complaint = /^fatal: (.*)/m.exec(stderr)?.[1] ?? stderr.trim().split('\n')[0]
  throw new RostrumError('failed', `git ${args[0]} failed: ${complaint}`)
}

export interface Layout {
  /** Pairs of `section.key` and value. */
  config: [string, string][]
  /** Git folders whose objects may be read. */
  borrowFrom?: string[]
}

const quote = (text: string) => `"${text.replace(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`

/**
 * A git folder in the private store. Git sees only the settings written here, so it knows of no hook, filter, merge
 * driver or remote. Overriding those by name inside the user's repository would miss any added since we last looked.
 */
export class PrivateGit {
  readonly env: NodeJS.ProcessEnv

  constructor(readonly dir: string) {
    this.env = {
      ...NO_LOCATION,
      GIT_DIR: dir,
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_COUNT: undefined,
      GIT_CONFIG_PARAMETERS: undefined,
      GIT_ALLOW_PROTOCOL: 'none',
    }
  }

  lay({ config, borrowFrom = [] }: Layout): this {
    for (const name of ['objects/info', 'refs', 'info'])
      mkdirSync(join(this.dir, name), { recursive: true, mode: 0o700 })
    const settings = config.map(([key, value]) => `[${key.replace('.', ']\n')} = ${quote(value)}\n`)
    this.write('config', `[core]\nrepositoryformatversion = 1\nsplitIndex = false\n${settings.join('')}`)
    this.write('objects/info/alternates', borrowFrom.map((dir) => `${quote(join(dir, 'objects'))}\n`).join(''))
    this.setHead(undefined)
    return this
  }

  setHead(commit: string | undefined): void {
    this.write('HEAD', `${commit ?? 'ref: refs/heads/unborn'}\n`)
  }

  write(name: string, text: string): void {
    writeFileSync(join(this.dir, name), text)
  }

  run(args: string[], { root, cwd, env, ...options }: RunOptions & { root?: string } = {}): Promise<string> {
    return gitOutput(cwd ?? root ?? this.dir, args, { ...options, env: { ...this.env, GIT_WORK_TREE: root, ...env } })
  }
}
