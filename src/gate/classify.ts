import { homedir } from 'node:os'
import { basename, dirname } from 'node:path'
import { readIfThere, realPath } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { expandHome } from '../base/paths.ts'
import type { Tool } from '../sessions/events.ts'
import type { Settings } from '../settings/schema.ts'
import { type Invocation, readGitConfig } from '../shell/index.ts'
import { REMOVES_HOOKS } from './actions/guarded-files.ts'
import {
  type Action,
  classifyCommand,
  classifyFileAccess,
  classifyMcpCall,
  type GateContext,
  type GateRules,
} from './actions/index.ts'
import { hostedNameOf } from './actions/repository.ts'

/** A repository goes by the path of its main worktree, that folder's name, or its name on the host. */
function namesOf(dir: string): string[] {
  const checkout = findCheckout(realPath(dir))
  if (!checkout) return [realPath(dir)]
  const main = dirname(checkout.commonDir)
  const url = readGitConfig(checkout, { cwd: dir, home: homedir(), env: {} }).get('remote.origin.url')
  return [checkout.root, main, basename(main).toLowerCase(), ...(url ? [hostedNameOf(url)] : [])]
}

function rulesFor({ gate, shared_paths }: Settings, dir: string): GateRules {
  const keys = Object.keys(gate.repositories)
  const names = keys.length ? namesOf(dir) : []
  const here = keys.filter((key) => names.includes(/^[/~$]/.test(key) ? realPath(expandHome(key)) : hostedNameOf(key)))
  const layers = [gate, ...here.flatMap((key) => gate.repositories[key] ?? [])]
  return {
    hold: layers.flatMap(({ hold }) => hold),
    allow: layers.flatMap(({ allow }) => allow),
    protectedBranches: layers.flatMap(({ protected_branches }) => protected_branches),
    sharedPaths: shared_paths,
  }
}

/** The folders that an engine or git may have been moved to. No other variable of the session is known. */
const KNOWN_VARIABLES =
  /^(TMPDIR|XDG_CONFIG_HOME|CLAUDE_CONFIG_DIR|CODEX_HOME|GROK_HOME|GEMINI_CLI_HOME|OPENCODE_CONFIG_DIR|USER)$/
let known: GateContext['env'] | undefined

export function gateContext(
  cwd: string,
  settings: Settings,
  rostrumHome: string,
  ownerOfPid: GateContext['ownerOfPid'] = () => 'nobody',
): GateContext {
  known ??= Object.fromEntries(Object.entries(process.env).filter(([name]) => KNOWN_VARIABLES.test(name)))
  const rules = new Map<string, GateRules>()
  return {
    ...{ cwd, rostrumHome, ownerOfPid },
    home: homedir(),
    env: { ...known, ROSTRUM_HOME: rostrumHome },
    rules(dir) {
      if (!rules.has(dir)) rules.set(dir, rulesFor(settings, dir))
      return rules.get(dir) as GateRules
    },
  }
}

const mentions = (text = '') => text.match(/rostrum/gi)?.length ?? 0

function removesHooks(path: string, { change }: Extract<Tool, { kind: 'edit' }>): boolean {
  if (!change || !/\.(jsonc?|toml)$/.test(path)) return false
  const before = change.before ?? readIfThere(path)
  return (
    mentions(change.after) < mentions(before) || /disableAllHooks\W{1,6}true|rostrum"\s*:\s*false/.test(change.after)
  )
}

/** What a tool call would do that the gate holds. The daemon, a hook with no daemon and `explain` all ask here. */
export async function actionsOf(tool: Tool, context: GateContext, invocations?: Invocation[]): Promise<Action[]> {
  switch (tool.kind) {
    case 'shell':
      return classifyCommand(tool.command, context, invocations)
    case 'mcp':
      return classifyMcpCall(tool.server, tool.tool, tool.input, context)
    case 'read':
      return tool.paths.flatMap((path) => classifyFileAccess(path, 'read', context))
    case 'edit':
      return tool.paths
        .flatMap((path) => classifyFileAccess(path, 'write', context))
        .map((action) =>
          action.kind === 'shared-state' && removesHooks(action.target, tool)
            ? { ...action, kind: 'rostrum', why: REMOVES_HOOKS }
            : action,
        )
    default:
      return []
  }
}
