import { join } from 'node:path'
import { checkoutAt } from './disk.ts'
import { gitCallOf } from './git-call.ts'
import { readGitConfig } from './git-config.ts'
import type { Opener, Opening, Surroundings, Word } from './types.ts'
import { literal } from './word.ts'

/** An alias cannot replace a built-in command, so the usual ones need no look at the settings. */
const BUILT_IN = new Set(
  `add am apply bisect blame branch cat-file checkout cherry-pick clean clone commit config describe diff fetch
  for-each-ref grep help init log ls-files ls-remote ls-tree merge merge-base merge-tree mv pull push rebase reflog
  remote reset restore rev-list rev-parse revert rm shortlog show stash status submodule switch symbolic-ref tag
  worktree`.split(/\s+/),
)

export const openGitAlias: Opener = (invocation, around) => {
  const call = gitCallOf(invocation)
  if (!call) return undefined
  const key = `alias.${call.subcommand}`
  if (call.subcommand === 'config') {
    const at = call.args.findIndex(({ text }) => text.startsWith('alias.'))
    const [name, value] = at < 0 ? [] : call.args.slice(at)
    if (name && value) around.aliases.set(name.text, value.text)
  }
  if (BUILT_IN.has(call.subcommand) || !around.afford(2000)) return undefined
  const checkout = call.dir === undefined ? undefined : checkoutAt(call.dir)
  const alias =
    call.config.findLast(([name]) => name === key)?.[1] ??
    around.aliases.get(key) ??
    readGitConfig(checkout, around.context).get(key)
  const start = [invocation.name, ...invocation.args.slice(0, -call.args.length - 1)]
  return expandAlias(alias, start, call.args, checkout?.root ?? call.dir ?? null, around)
}

const GH_BUILT_IN = /^(-.*|api|auth|browse|gist|issue|label|pr|release|repo|run|search|secret|workflow)$/

export const openGhAlias: Opener = ({ name, args, cwd }, around) => {
  const [first, second, third, fourth] = args.filter(({ text }, index) => index === 0 || !text.startsWith('-'))
  if (!first || GH_BUILT_IN.test(first.text)) return undefined
  if (first.text === 'alias' && second?.text === 'set' && third && fourth) {
    around.aliases.set(
      `gh ${third.text}`,
      `${args.some(({ text }) => /^(-s|--shell)$/.test(text)) ? '!' : ''}${fourth.text}`,
    )
  }
  const { home, env } = around.context
  const folder = env.GH_CONFIG_DIR ?? join(env.XDG_CONFIG_HOME ?? join(home, '.config'), 'gh')
  const saved = /^aliases:\n((?:[ \t].*\n?)*)/m.exec(around.readFile(join(folder, 'config.yml')) ?? '')?.[1]
  const line = saved?.split('\n').find((each) => each.trimStart().startsWith(`${first.text}: `))
  const alias = around.aliases.get(`gh ${first.text}`) ?? line?.replace(/^[^:]*: +/, '').replace(/^(["'])(.*)\1$/, '$2')
  // gh fills in `$1` and the like, as a shell would.
  const asShell = alias && !alias.startsWith('!') && /\$\d/.test(alias) ? `!gh ${alias} #` : alias
  return expandAlias(asShell, [name], args.slice(1), cwd ?? null, around)
}

/** An alias stands for more arguments, or after `!` for shell text that runs in `cwd`. */
function expandAlias(
  alias: string | undefined,
  start: Word[],
  args: Word[],
  cwd: string | null,
  around: Surroundings,
): Opening | undefined {
  if (!alias || !around.afford(alias.length)) return undefined
  if (alias.startsWith('!')) {
    const source = args.length ? `${alias.slice(1)} "$@"` : alias.slice(1)
    return { opens: 'command', launches: [{ source, params: args, cwd }] }
  }
  const words = (alias.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((text) => literal(text.replace(/["']/g, '')))
  return { opens: 'command', launches: [{ argv: [...start, ...words, ...args] }] }
}
