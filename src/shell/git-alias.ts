import { checkoutAt } from './disk.ts'
import { gitCallOf } from './git-call.ts'
import { readGitConfig } from './git-config.ts'
import type { Opener } from './types.ts'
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
    if (name && value) around.gitAliases.set(name.text, value.text)
  }
  if (BUILT_IN.has(call.subcommand) || !around.afford(2000)) return undefined
  const checkout = call.dir === undefined ? undefined : checkoutAt(call.dir)
  const alias =
    call.config.findLast(([name]) => name === key)?.[1] ??
    around.gitAliases.get(key) ??
    readGitConfig(checkout, around.context).get(key)
  if (!alias || !around.afford(alias.length)) return undefined
  if (alias.startsWith('!')) {
    const source = call.args.length ? `${alias.slice(1)} "$@"` : alias.slice(1)
    return { opens: 'command', launches: [{ source, params: call.args, cwd: checkout?.root ?? call.dir ?? null }] }
  }
  const globals = invocation.args.slice(0, -call.args.length - 1)
  const words = (alias.match(/(?:"[^"]*"|'[^']*'|\S)+/g) ?? []).map((text) => literal(text.replace(/["']/g, '')))
  return { opens: 'command', launches: [{ argv: [invocation.name, ...globals, ...words, ...call.args] }] }
}
