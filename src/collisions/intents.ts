import { realPath } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { oneLine } from '../base/text.ts'
import { linkPath } from '../gate/actions/places.ts'
import type { Tool } from '../sessions/events.ts'
import { fileEffectsOf, gitCallOf, type Invocation, isFolder, textsOf } from '../shell/index.ts'
import { type GitIntent, gitIntentsOf } from './git-intents.ts'

/** A change to one file, to a folder and all in it, or to whatever matches a pattern. `root` is the worktree that holds it. */
export type FileIntent = {
  verb: 'edit' | 'remove'
  path: string
  root?: string
  many: boolean
  byShell: boolean
  replaces: boolean
}

export type Intent = (FileIntent | (GitIntent & { root: string; dir: string })) & { label: string }

/** What a tool call means to do to files. */
export interface Plan {
  intents: Intent[]
  /** The worktrees in which it may change more than its intents say. */
  roots: string[]
  movesHead: boolean
}

const READS =
  /^(|cd|ls|cat|head|tail|grep|rg|wc|pwd|echo|printf|true|false|test|\[|sleep|which|stat|file|du|df|date|sort|uniq|cut|tr|jq|diff|find|tree|ps|sed|awk|export|rostrum)$/
const GIT_READS =
  /^(status|log|diff|show|blame|grep|ls-files|ls-remote|rev-parse|describe|remote|config|shortlog|merge-base)$/
const SWITCHES = /^(gh pr|glab mr) checkout\b|^gh issue develop .*(--checkout|-c)\b/

export const isFile = (intent: Intent): intent is Intent & FileIntent => 'many' in intent

export const rootOf = (path: string) => findCheckout(path)?.root

function fileIntent(
  verb: FileIntent['verb'],
  written: string,
  many: boolean,
  label: string,
  byShell: boolean,
  replaces = true,
): Intent {
  // Removing a link leaves what it points to alone.
  const path = verb === 'remove' ? linkPath(written) : realPath(written)
  return { verb, path, root: rootOf(path), many, label, byShell, replaces }
}

export function planOf(tool: Tool, invocations: Invocation[]): Plan {
  if (tool.kind === 'edit')
    return {
      intents: tool.paths.map((path) =>
        fileIntent('edit', path, false, 'this edit', false, tool.change?.before === undefined),
      ),
      roots: [],
      movesHead: false,
    }
  const intents: Intent[] = []
  const folders = new Set<string | undefined>()
  let movesHead = false
  for (const invocation of invocations) {
    if (invocation.elsewhere) continue
    const { program, args, cwd, opens } = invocation
    const label = () => `\`${oneLine([program, ...textsOf(args.slice(0, 4))].join(' '), 60)}\``
    // Removing what is empty loses nothing.
    const effects = program === 'find' && args.some(({ text }) => text === '-empty') ? [] : fileEffectsOf(invocation)
    for (const { effect, path, word, recursive } of effects) {
      if (path)
        intents.push(
          fileIntent(
            effect === 'write' ? 'edit' : 'remove',
            path,
            word.glob || (recursive && isFolder(path)),
            label(),
            true,
          ),
        )
    }
    const git = gitCallOf(invocation)
    const dir = git ? git.dir : cwd
    const switches = SWITCHES.test([program, ...textsOf(args.slice(0, 8))].join(' '))
    const planned = git ? gitIntentsOf(git) : switches ? [{ verb: 'switch' } as const] : []
    const root = planned.length && dir ? rootOf(realPath(dir)) : undefined
    if (root && dir) intents.push(...planned.map((intent) => ({ ...intent, root, dir: realPath(dir), label: label() })))
    const reads = git ? GIT_READS.test(git.subcommand) : READS.test(program) || opens !== undefined
    if (!reads || effects.some(({ path }) => !path)) folders.add(dir)
    movesHead ||= switches || (git ? !reads : args[0]?.text === 'version')
  }
  const roots = [
    ...[...folders].map((folder) => folder && rootOf(realPath(folder))),
    ...intents.flatMap((intent) => ('many' in intent && intent.many ? intent.root : [])),
  ]
  return { intents, roots: [...new Set(roots.flatMap((root) => root ?? []))], movesHead }
}
