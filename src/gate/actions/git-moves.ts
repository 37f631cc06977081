import { basename, resolve } from 'node:path'
import {
  exists,
  type GitCall,
  gitCallOf,
  type Invocation,
  literal,
  parseOptions,
  pathOf,
  textsOf,
  type Word,
} from '../../shell/index.ts'
import { type Repositories, type Repository, SOME_FEATURE_BRANCH } from './repository.ts'

type Move = (call: GitCall, repository: Repository, repositories: Repositories) => void

const VERSION_BUMP =
  /^((npm|pnpm|yarn|poetry|uv|hatch|lerna) version \S|bun pm version \S|changeset version|cargo set-version|cz bump|(bump2?version|bump-my-version|standard-version|commit-and-tag-version|bumpp)( |$))/

const nameOf = (word: Word | undefined): string | undefined => (word?.known && !word.glob ? word.text : undefined)

/** The revision that a name stands for now, before the line has made any ref. */
export function revisionOf(name: string | undefined, repository: Repository): string | undefined {
  const revision = name === 'HEAD' || name === '@' ? repository.head() : name
  if (revision === SOME_FEATURE_BRANCH) return undefined
  const made = [revision, `refs/heads/${revision}`, `refs/tags/${revision}`].find((ref) =>
    repository.created.has(ref ?? ''),
  )
  return made ? repository.created.get(made) : revision
}

function create(ref: string, start: Word | undefined, repository: Repository): void {
  const from = start ? nameOf(start) : 'HEAD'
  const branch = from === 'HEAD' ? (repository.head() ?? from) : from
  if (branch && repository.moved.has(branch)) repository.moved.add(ref.replace(/^refs\/\w+\//, ''))
  repository.created.set(ref, revisionOf(from, repository))
}

function track(branch: string | undefined, upstream: Word | undefined, repository: Repository): void {
  const [, remote, name] = /^([^/]+)\/(.+)/.exec(upstream?.text ?? '') ?? []
  const config = repository.config()
  if (!remote || !config.get(`remote.${remote}.url`)) return
  config.add(`branch.${branch}.remote`, remote)
  config.add(`branch.${branch}.merge`, `refs/heads/${name}`)
}

function switchTo(head: string | undefined, repository: Repository): void {
  repository.heads.push(head)
  repository.changed = true
}

const moveHead = (repository: Repository) => void repository.moved.add(repository.head() ?? 'HEAD')

const commit: Move = ({ args }, repository) =>
  args.some(({ text }) => text === '--dry-run') ? undefined : moveHead(repository)

const checkout: Move = ({ subcommand, args, dir }, repository) => {
  const creating = ['-b', '-B', '-c', '-C', '--create', '--force-create', '--orphan']
  const options = parseOptions(args, creating.join(' '))
  const [first, second] = options.operands
  const fresh = options.value(...creating)
  if (fresh) {
    create(`refs/heads/${fresh.text}`, first, repository)
    if (!options.has('--no-track')) track(fresh.text, first, repository)
    const unnamed = repository.mayProtect(`refs/heads/${fresh.head}`, 'origin') ? undefined : SOME_FEATURE_BRANCH
    return switchTo(nameOf(fresh) ?? unnamed, repository)
  }
  if (options.has('--detach', '-d')) return switchTo('HEAD', repository)
  if (!first || second || options.dashesAt === 0 || options.has('-p', '--ours', '--theirs')) return
  const name = nameOf(first)
  if (name === '-') return switchTo(repository.head(1), repository)
  if (name && options.has('-t', '--track')) return switchTo(name.replace(/^[^/]+\//, ''), repository)
  const isPath = subcommand === 'checkout' && (first.glob || (name && dir && exists(resolve(dir, name))))
  if (name !== 'HEAD' && (!isPath || repository.hasRef(`refs/heads/${name}`))) switchTo(name, repository)
}

const branch: Move = ({ args }, repository) => {
  const options = parseOptions(args, '-u --set-upstream-to')
  const [first, second] = options.operands
  const upstream = options.value('-u', '--set-upstream-to')
  if (upstream) return track(first?.text ?? repository.head(), upstream, repository)
  if (!first || options.given.some(([name]) => !/^(-[fmM]|--force|--move)$/.test(name))) return
  if (!options.has('-m', '-M', '--move')) return create(`refs/heads/${first.text}`, second, repository)
  create(`refs/heads/${(second ?? first).text}`, second && first, repository)
  if (!second || first.text === repository.head()) repository.heads.push(nameOf(second ?? first))
}

const rebase: Move = (call, repository) => {
  const [, switched] = parseOptions(call.args, '--onto -x --exec -s -X --strategy').operands
  if (switched) switchTo(nameOf(switched), repository)
  return moveHead(repository)
}

const reset: Move = ({ args, dir }, repository) => {
  const { operands, dashesAt } = parseOptions(args)
  const [revision] = operands
  const onlyUnstages = operands.length !== 1 || dashesAt === 0 || exists(pathOf(revision, dir) ?? '')
  return onlyUnstages || revision?.text === 'HEAD' ? undefined : moveHead(repository)
}

const tag: Move = ({ args }, repository) => {
  const options = parseOptions(args, '-m -F -u --message --file')
  const [name, start] = options.operands
  if (name && !options.has('-d', '-l', '--delete', '--list')) return create(`refs/tags/${name.text}`, start, repository)
}

const fetch: Move = ({ args }, repository) => {
  for (const { text } of parseOptions(args).operands.slice(1)) {
    if (text.includes(':')) repository.moved.add(text.replace(/^[^:]*:(refs\/heads\/)?/, ''))
  }
}

const clone: Move = ({ subcommand, args, dir }, _, repositories) => {
  const options = parseOptions(args, '-b -o -c --branch --origin --depth --filter --reference --initial-branch')
  const [first, second] = options.operands
  const folder =
    subcommand === 'init' ? (first ?? literal('.')) : (second ?? literal(basename(first?.text ?? '', '.git')))
  const path = pathOf(folder, dir)
  if (path && exists(resolve(path, '.git'))) return
  repositories.add(path, nameOf(options.value('-b', '--branch', '--initial-branch')))
}

const worktree: Move = ({ args, dir }, repository, repositories) => {
  const options = parseOptions(args, '-b -B')
  const [verb, folder, start] = options.operands
  if (verb?.text !== 'add' || !folder) return
  const head = nameOf(options.value('-b', '-B') ?? start ?? literal(basename(folder.text)))
  repositories.add(pathOf(folder, dir), head, repository.checkout)
}

const MOVES = new Map<string, Move>(
  Object.entries({
    commit,
    merge: commit,
    pull: commit,
    revert: commit,
    am: commit,
    'cherry-pick': commit,
    'filter-branch': commit,
    'filter-repo': commit,
    checkout,
    switch: checkout,
    branch,
    rebase,
    reset,
    tag,
    fetch,
    clone,
    init: clone,
    worktree,
    push: (_, repository) => {
      repository.pushed = true
    },
    'symbolic-ref': ({ args }, repository) => {
      const [name, ref] = parseOptions(args, '-m').operands
      if (name?.text === 'HEAD' && ref) switchTo(nameOf(ref)?.replace('refs/heads/', ''), repository)
    },
    'update-ref': ({ args }, repository) => {
      for (const { text } of parseOptions(args, '-m').operands) repository.moved.add(text.replace('refs/heads/', ''))
    },
    config: ({ args }, repository) => {
      const [key, value] = textsOf(parseOptions(args).operands).filter((text) => text !== 'set')
      if (key && value) repository.config().add(key, value)
    },
  } satisfies Record<string, Move>),
)

/** Applies what an invocation does to branches and commits, for the later parts of the line. */
export function noteMoves(invocation: Invocation, repositories: Repositories): void {
  const call = gitCallOf(invocation)
  if (call) MOVES.get(call.subcommand)?.(call, repositories.at(call.dir), repositories)
  const { program, args, cwd } = invocation
  const start = [program, ...textsOf(args.slice(0, 3))].join(' ')
  if (/^(gh pr|glab mr) checkout\b/.test(start)) switchTo(SOME_FEATURE_BRANCH, repositories.at(cwd))
  if (/^(gh pr update-branch|glab mr rebase)\b/.test(start)) repositories.at(cwd).pushed = true
  if (/^(gh|glab) repo clone /.test(start)) {
    clone({ subcommand: 'clone', args: args.slice(2), dir: cwd, config: [] }, repositories.at(cwd), repositories)
  }
  if (VERSION_BUMP.test(start)) moveHead(repositories.at(cwd))
}
