import { join } from 'node:path'
import * as z from 'zod'
import { shellWord } from '../../base/text.ts'
import type { Site } from '../engine.ts'
import type { Entry } from '../json-config.ts'
import { maybe, text } from '../lenient.ts'
import type { AppServer } from './app-server.ts'
import { ASYNC_TOOLS, WATCHED_TOOLS } from './tools.ts'

export const scriptIn = ({ paths }: Site) => join(paths.engines, 'codex/hook.sh')

/** `sh` exits 2 for a script that has been deleted, and Codex reads that as a refusal of the tool. */
export function commandFor(site: Site): string {
  const script = shellWord(scriptIn(site))
  return `test ! -f ${script} || exec sh ${script}`
}

const anyOf = (tools: string[]) => `^(${tools.join('|')})$`
/** Without this, Codex moves a long reply to a file and shows the model a part of it. */
const WHOLE = { additionalContextLimit: 0 }

/** Trust goes by a hash of these, so any change here costs every owner a new yes. */
const HOOKS: Record<string, { matcher?: string; timeout: number; async?: true; additionalContextLimit?: number }> = {
  SessionStart: { timeout: 20, ...WHOLE },
  UserPromptSubmit: { timeout: 20, ...WHOLE },
  PreToolUse: { matcher: anyOf([...WATCHED_TOOLS, ...ASYNC_TOOLS]), timeout: 20, ...WHOLE },
  PermissionRequest: { timeout: 20 },
  // A result needs no verdict, and waiting for this hook would double the time added to a call.
  PostToolUse: { matcher: anyOf(WATCHED_TOOLS), timeout: 20, async: true },
  Stop: { timeout: 20 },
  // Codex gives these two no more than three seconds.
  Interrupt: { timeout: 3 },
  SessionEnd: { timeout: 3 },
}

export const EVENTS = Object.keys(HOOKS)

export const hookEntries = (site: Site): Entry[] =>
  Object.entries(HOOKS).map(([event, { matcher, ...limits }]) => ({
    path: ['hooks', event],
    item: true,
    value: { ...(matcher && { matcher }), hooks: [{ type: 'command', command: commandFor(site), ...limits }] },
  }))

const listSchema = z.array(
  z.object({
    hooks: z.array(
      z.object({
        key: z.string(),
        source: text,
        command: text,
        currentHash: z.string(),
        trustStatus: text,
        enabled: maybe(z.boolean()),
      }),
    ),
  }),
)

export type ListedHook = z.output<typeof listSchema>[number]['hooks'][number]

/** Our hooks as Codex sees them: in the files as they are now, or as a loaded thread has them. */
export async function listOurHooks(
  server: AppServer,
  site: Site,
  scope: { threadId: string } | { cwds: string[] } = { cwds: ['/'] },
) {
  const [list] = listSchema.parse((await server.call('hooks/list', scope)).data)
  return (list?.hooks ?? []).filter(({ command, source }) => command === commandFor(site) && source === 'user')
}

export const areTrusted = (hooks: ListedHook[]): boolean =>
  hooks.length >= EVENTS.length &&
  hooks.every(({ trustStatus, enabled }) => trustStatus === 'trusted' && enabled !== false)
