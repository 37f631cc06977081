import type { Agent } from '../base/protocol.ts'
import { variables as claude } from './claude/variables.ts'
import { variables as codex } from './codex/variables.ts'
import { variables as gemini } from './gemini/variables.ts'
import { variables as grok } from './grok/variables.ts'
import { variables as opencode } from './opencode/variables.ts'

export interface Variables {
  /** In a session's shell: its id, its process, and a flag that is set when neither is. */
  id?: string
  pid?: string
  flag?: string
  /** What a command hook passes on from its environment. */
  hook: string[]
}

/** Apart from the adapters, because every CLI call reads it and must start fast. */
export const VARIABLES: Record<string, Variables> = { claude, codex, grok, gemini, opencode }

/** Names one hook's request, so that asking again after a lost connection raises no second card. */
export const REQUEST_VARIABLE = 'ROSTRUM_REQUEST'
/** Names a file. A hook that finds it set writes the daemon's answer to a ping there, and does nothing else. */
export const PROBE_VARIABLE = 'ROSTRUM_PROBE'

/** The sessions that `env` says this process runs in: several when one engine was started from another's shell. */
export function agentsIn(env: NodeJS.ProcessEnv): Agent[] {
  const read = (name?: string) => (name && env[name]) || undefined
  return Object.entries(VARIABLES)
    .filter(([, { id, pid, flag }]) => read(id) ?? read(pid) ?? read(flag))
    .map(([engine, { id, pid }]) => ({ engine, id: read(id), pid: Number(read(pid)) || undefined }))
}

export function withoutSessionVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = Object.values(VARIABLES).flatMap(({ id, pid, flag, hook }) => [id, pid, flag, ...hook])
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name) && name !== REQUEST_VARIABLE))
}
