import { resolve } from 'node:path'
import { type Options, parseLeadingOptions, parseOptions } from './options.ts'
import { type Manifest, membersOf, nearestManifest } from './package-manifest.ts'
import type { Invocation, Launch, Opener, Opening, Surroundings, Word } from './types.ts'
import { matchesWildcard } from './wildcard.ts'
import { literal, pathOf } from './word.ts'

const VALUED =
  '-C -F --prefix --dir --cwd --workspace --filter --scope --registry --loglevel --from --include --exclude'

/** The scripts that a package manager's own commands run. */
const LIFECYCLES = new Map(
  Object.entries({
    test: ['test'],
    t: ['test'],
    start: ['start'],
    stop: ['stop'],
    restart: ['restart'],
    version: ['version'],
    install: ['install', 'prepare'],
    i: ['install', 'prepare'],
    ci: ['install', 'prepare'],
  }),
)

/** Commands of yarn, pnpm and bun themselves, which no script of the same name replaces. */
const OWN_COMMAND =
  /^(add|remove|rm|uninstall|update|up|upgrade|publish|unpublish|deprecate|dist-tag|tag|npm|pack|link|why|info|view|list|ls|audit|outdated|config|init|create|help|store|cache|global|pm|search)$/

function launchesOf(manifest: Manifest, name: string, params: Word[]): Launch[] {
  return [`pre${name}`, name, `post${name}`].flatMap((key) => {
    const source = manifest.scripts.get(key)
    if (source === undefined) return []
    return { source: key === name && params.length ? `${source} "$@"` : source, params, cwd: manifest.dir }
  })
}

const scripted = (launches: Launch[]): Opening | undefined =>
  launches.length ? { opens: 'script', launches } : undefined

function packagesFor(invocation: Invocation, options: Options, all: boolean, around: Surroundings): Manifest[] {
  const dir = pathOf(options.value('-C', '--prefix', '--dir', '--cwd') ?? literal('.'), invocation.cwd)
  const root = dir === undefined || invocation.elsewhere ? undefined : nearestManifest(dir, around)
  const filters = options.values('-w', '-F', '--workspace', '--filter', '--scope').map(({ text }) => text)
  if (!root) return []
  if (!filters.length && !all) return [root]
  const selects = (member: Manifest) => (filter: string) =>
    [member.name, member.name.replace(/^@.*\//, '')].some((name) =>
      matchesWildcard(filter.replaceAll('...', ''), name),
    ) || matchesWildcard(resolve(root.dir, filter), member.dir)
  return membersOf(root, around).filter((member) => !filters.length || filters.some(selects(member)))
}

/** npm, pnpm, yarn and bun: a package.json script with its pre and post scripts, or else an installed program. */
export const openPackageManager: Opener = (invocation, around) => {
  const { program } = invocation
  const isNpm = program === 'npm'
  let { args } = invocation
  if (program === 'yarn' && args[0]?.text === 'workspace') args = [literal('--workspace'), ...args.slice(1)]
  if (program === 'yarn' && args[0]?.text === 'workspaces') {
    args = [literal('--workspaces'), ...args.slice(args[1]?.text === 'foreach' ? 2 : 1)]
  }
  const first = parseLeadingOptions(args, isNpm ? `${VALUED} -w` : VALUED).operands[0]?.text ?? ''
  const explicit = /^(run|run-script)$/.test(first)
  // npm reads its own options anywhere before `--`; the others pass on all that follows the script's name.
  const options = isNpm ? parseOptions(args, `${VALUED} -w`) : parseLeadingOptions(args, VALUED, explicit ? 1 : 0)
  const [name, ...rest] = options.operands.slice(explicit ? 1 : 0)
  const isOwn = isNpm || OWN_COMMAND.test(first) || (program === 'pnpm' && first === 'deploy')
  const lifecycle = explicit ? undefined : LIFECYCLES.get(first)
  if (!name || options.has('--help', '-h') || (!explicit && !lifecycle && isOwn)) return undefined
  if (lifecycle && (options.has('--ignore-scripts') || (first === 'version' && !rest.length))) return undefined

  const params = rest.slice(rest[0]?.text === '--' ? 1 : 0)
  const all = options.has('-r', '--recursive', '--workspaces') || args.some(({ text }) => text === '-ws')
  const launches = packagesFor(invocation, options, all, around).flatMap((manifest) =>
    (lifecycle ?? [name.text]).flatMap((script) => launchesOf(manifest, script, params)),
  )
  if (launches.length || isNpm || lifecycle) return scripted(launches)
  const folder = options.value('-C', '--dir', '--cwd')
  const cwd = folder && (pathOf(folder, invocation.cwd) ?? null)
  return { opens: 'command', launches: [{ argv: [name, ...params], cwd }] }
}

/** npm-run-all and its short forms run scripts of one package; turbo and lerna run them across a workspace. */
export const openTaskRunner: Opener = (invocation, around) => {
  const options = parseOptions(invocation.args, VALUED)
  if (options.has('--dry', '--dry-run')) return undefined
  const wanted = options.operands.slice(0, 32).map(({ text }) => text)
  if (invocation.program === 'lerna' && wanted[0] !== 'run') return undefined
  const packages = packagesFor(invocation, options, /^(turbo|lerna)$/.test(invocation.program), around)
  return scripted(
    packages.flatMap((manifest) =>
      wanted
        .flatMap((task) => [...manifest.scripts.keys()].filter((name) => matchesWildcard(task, name)))
        .flatMap((name) => launchesOf(manifest, name, [])),
    ),
  )
}
