import { homedir } from 'node:os'
import { dirname, join, resolve } from 'node:path'
import { realPath } from '../base/files.ts'
import { currentBranch, findCheckout } from '../base/git.ts'
import {
  exists,
  type GitCall,
  isCertain,
  isFolder,
  namesIn,
  type Options,
  parseOptions,
  pathOf,
  readGitConfig,
  readText,
  textsOf,
  type Word,
} from '../shell/index.ts'
import type { DirtyPath } from './scan/index.ts'

/** Which dirty files a git command reaches: those under `pathspecs` (all, without any) that `takes` accepts. */
export interface Reach {
  pathspecs?: string[]
  takes(file: DirtyPath): boolean
  /** It also takes the files that git ignores. */
  ignored?: boolean
}

export type GitIntent =
  | ({ verb: 'discard' | 'stash' | 'stage' | 'commit' | 'unstage' } & Reach)
  | { verb: 'switch' }
  /** Pops, drops or clears stash entries. */
  | { verb: 'take-stash'; entry: number | 'all'; drops: boolean }
  | { verb: 'remove-worktree'; path: string }

const any = () => true
const tracked = ({ staged, unstaged }: DirtyPath) => staged || unstaged
const staged = (file: DirtyPath) => file.staged
const untracked = (file: DirtyPath) => file.untracked

/** A path that is known only when the command runs could be any. */
const specs = (words: Word[], options?: Options): string[] | undefined =>
  words.length && words.every(({ known }) => known) && !options?.has('--pathspec-from-file')
    ? textsOf(words)
    : undefined

const discardAll: GitIntent = { verb: 'discard', takes: tracked }

const checkoutOf = (dir?: string) => (dir ? findCheckout(dir) : undefined)

function branchAt(dir?: string): string | undefined {
  const checkout = checkoutOf(dir)
  return checkout && currentBranch(checkout)
}

function stashesByItself({ subcommand, dir }: GitCall): boolean {
  const config = readGitConfig(checkoutOf(dir), { cwd: dir ?? '/', home: homedir(), env: {} })
  const sections = subcommand === 'pull' ? ['pull', 'rebase', 'merge'] : [subcommand]
  return sections.some((section) => /^(true|yes|on|1)$/i.test(config.get(`${section}.autostash`) ?? ''))
}

/** Git also takes the last parts of a worktree's path for its name. */
function worktreeNamed(word: Word | undefined, dir?: string): string | undefined {
  const path = pathOf(word, dir)
  const checkout = checkoutOf(dir)
  if (!word || !path || !checkout) return undefined
  const folder = join(checkout.commonDir, 'worktrees')
  const roots = namesIn(folder).map((name) =>
    dirname(resolve(folder, name, readText(join(folder, name, 'gitdir'))?.trim() ?? '')),
  )
  return realPath(roots.find((root) => root.endsWith(`/${word.text}`)) ?? path)
}

type Reader = (call: GitCall) => GitIntent[]

const checkout: Reader = ({ subcommand, args, dir }) => {
  const creating = ['-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan']
  const options = parseOptions(args, `${creating.join(' ')} --conflict`)
  const { operands, dashesAt } = options
  const [first] = operands
  const isPath = (word: Word) => word.glob || word.text.startsWith(':') || exists(pathOf(word, dir) ?? '')
  const named = subcommand === 'checkout' && !options.has(...creating)
  // Where the paths begin. Before them stands the commit that they are taken from, if one does.
  const from = dashesAt ?? (first && isPath(first) ? 0 : 1)
  if (named && operands.length > from)
    return [{ verb: 'discard', takes: from ? any : tracked, pathspecs: specs(operands.slice(from), options) }]
  const moves =
    options.has(...creating, '--detach') ||
    (first !== undefined && first.text !== 'HEAD' && first.text !== branchAt(dir))
  return [
    ...(options.has('-f', '--force', '--discard-changes') ? [discardAll] : []),
    ...(moves ? [{ verb: 'switch' } as const] : []),
    // A lone word may also name a file that has been deleted.
    ...(named && first && isCertain(first)
      ? [{ verb: 'discard', takes: tracked, pathspecs: [first.text] } satisfies GitIntent]
      : []),
  ]
}

const stash: Reader = ({ args }) => {
  const options = parseOptions(args, '-m --message')
  const [first, ...rest] = options.operands
  const verb = options.dashesAt === 0 || !first ? 'push' : first.text
  if (verb === 'clear') return [{ verb: 'take-stash', entry: 'all', drops: true }]
  if (verb === 'pop' || verb === 'drop' || verb === 'branch') {
    const entry = rest[verb === 'branch' ? 1 : 0]
    const place = entry ? /^(?:stash@\{)?(\d+)\}?$/.exec(entry.text)?.[1] : '0'
    return [
      { verb: 'take-stash', entry: place === undefined ? 'all' : Number(place), drops: verb === 'drop' },
      ...(verb === 'branch' ? [{ verb: 'switch' } as const] : []),
    ]
  }
  if (verb !== 'push' && verb !== 'save') return []
  const takes = options.has('-u', '-a', '--include-untracked', '--all')
    ? any
    : options.has('-S', '--staged')
      ? staged
      : tracked
  return [
    {
      verb: 'stash',
      takes,
      pathspecs: verb === 'save' ? undefined : specs(options.dashesAt === 0 ? options.operands : rest, options),
    },
  ]
}

const commit: Reader = ({ args }) => {
  const options = parseOptions(
    args,
    '-m -F -C -c -t --message --file --author --date --fixup --squash --reuse-message --reedit-message --template --trailer --cleanup',
  )
  if (options.has('--dry-run')) return []
  const index: GitIntent = { verb: 'commit', takes: options.has('-a', '--all') ? tracked : staged }
  if (!options.operands.length) return options.has('--only', '-o') ? [] : [index]
  return [
    { verb: 'commit', takes: tracked, pathspecs: specs(options.operands, options) },
    ...(options.has('-i', '--include') ? [index] : []),
  ]
}

const reset: Reader = ({ args, dir }) => {
  const options = parseOptions(args)
  const rewinds = options.operands.some(({ text }) => /[~^]\d*$/.test(text))
  if (options.has('--hard')) return rewinds ? [discardAll, { verb: 'switch' }] : [discardAll]
  if (options.has('--merge')) return [{ verb: 'discard', takes: staged }]
  if (options.has('--soft', '--keep')) return []
  const paths =
    options.dashesAt === undefined
      ? options.operands.filter((word) => exists(pathOf(word, dir) ?? ''))
      : options.operands.slice(options.dashesAt)
  return [{ verb: 'unstage', takes: any, pathspecs: specs(paths) }]
}

const integrate: Reader = (call) => {
  const { subcommand, args } = call
  const options = parseOptions(args, '--onto -x --exec -s -X -m --strategy')
  if (options.has('--abort', '--skip'))
    return [subcommand === 'rebase' ? discardAll : { verb: 'discard', takes: staged }]
  if (options.has('--continue')) return [{ verb: 'commit', takes: staged }]
  return [
    ...(options.has('--autostash') || (!options.has('--no-autostash') && stashesByItself(call))
      ? [{ verb: 'stash', takes: tracked } satisfies GitIntent]
      : []),
    ...(subcommand === 'rebase' && options.operands.length > 1 ? [{ verb: 'switch' } as const] : []),
  ]
}

/** Reads a command whose operands are its pathspecs. */
const onPaths =
  (valued: string, read: (options: Options) => Omit<Extract<GitIntent, Reach>, 'pathspecs'> | false): Reader =>
  ({ args }) => {
    const options = parseOptions(args, valued)
    const intent = !options.has('-n', '--dry-run') && read(options)
    return intent ? [{ ...intent, pathspecs: specs(options.operands, options) }] : []
  }

const add = onPaths(
  '--chmod',
  (options) =>
    !options.has('-N', '--intent-to-add') && { verb: 'stage', takes: options.has('-u', '--update') ? tracked : any },
)

const READERS = new Map<string, Reader>(
  Object.entries({
    ...{ checkout, switch: checkout, stash, commit, reset, add, stage: add },
    ...{
      merge: integrate,
      pull: integrate,
      rebase: integrate,
      'cherry-pick': integrate,
      revert: integrate,
      am: integrate,
    },
    restore: onPaths('-s --source', (options) =>
      options.has('-S', '--staged') && !options.has('-W', '--worktree')
        ? { verb: 'unstage', takes: any }
        : { verb: 'discard', takes: tracked },
    ),
    rm: onPaths('', (options) => ({ verb: options.has('--cached') ? 'unstage' : 'discard', takes: tracked })),
    mv({ args, dir }) {
      const { operands } = parseOptions(args)
      return [
        {
          verb: 'discard',
          takes: any,
          pathspecs: specs(isFolder(pathOf(operands.at(-1), dir) ?? '') ? operands.slice(0, -1) : operands),
        },
      ]
    },
    apply: ({ args }) =>
      parseOptions(args).has('-R', '--reverse') && !parseOptions(args).has('--check', '--cached') ? [discardAll] : [],
    clean({ args }) {
      const options = parseOptions(args, '-e --exclude')
      return options.has('-n', '--dry-run')
        ? []
        : [
            {
              verb: 'discard',
              takes: options.has('-X') ? () => false : untracked,
              ignored: options.has('-x', '-X'),
              pathspecs: specs(options.operands) ?? ['.'],
            },
          ]
    },
    'read-tree': ({ args }) => (parseOptions(args).has('-u') ? [discardAll] : []),
    'checkout-index': ({ args }) => (parseOptions(args).has('-f', '--force') ? [discardAll] : []),
    bisect: ({ args }) => (args[0]?.text === 'start' ? [{ verb: 'switch' }] : []),
    worktree({ args, dir }) {
      const [verb, target] = parseOptions(args).operands
      const path = /^(remove|move)$/.test(verb?.text ?? '') ? worktreeNamed(target, dir) : undefined
      return path ? [{ verb: 'remove-worktree', path }] : []
    },
  } satisfies Record<string, Reader>),
)

/** What a git command would do to work that is not committed, and to where HEAD is. */
export function gitIntentsOf(call: GitCall): GitIntent[] {
  return call.args.some(({ text }) => text === '--help' || text === '-h')
    ? []
    : (READERS.get(call.subcommand)?.(call) ?? [])
}
