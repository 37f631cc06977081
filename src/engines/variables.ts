import type { Credentials } from '../base/protocol.ts'

interface Variables {
  /** In a session's shell: its id, its process, and a flag that is set when neither is. */
  id?: string
  pid?: string
  flag?: string
  /** What a command hook passes on from its environment. */
  hook: string[]
}

/** Apart from the adapters, because every CLI call reads it and must start fast. */
export const VARIABLES: Record<string, Variables> = {
  claude: {
    id: 'CLAUDE_CODE_SESSION_ID',
    pid: 'CLAUDE_PID',
    flag: 'CLAUDECODE',
    hook: ['CLAUDE_PID', 'CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT'],
  },
}

/** Names one hook's request, so that asking again after a lost connection raises no second card. */
export const REQUEST_VARIABLE = 'ROSTRUM_REQUEST'
/** Names a file. A hook that finds it set writes the daemon's answer to a ping there, and does nothing else. */
export const PROBE_VARIABLE = 'ROSTRUM_PROBE'

/** The session that `env` says this process runs in. */
export function agentIn(env: NodeJS.ProcessEnv): Credentials['agent'] {
  const read = (name?: string) => (name && env[name]) || undefined
  const found = Object.entries(VARIABLES)
    .filter(([, { id, pid, flag }]) => read(id) ?? read(pid) ?? read(flag))
    .map(([engine, { id, pid }]) => ({ engine, id: read(id), pid: Number(read(pid)) || undefined }))
  return found.find(({ id }) => id) ?? found[0]
}

export function withoutSessionVariables(env: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  const names = Object.values(VARIABLES).flatMap(({ id, pid, flag, hook }) => [id, pid, flag, ...hook])
  return Object.fromEntries(Object.entries(env).filter(([name]) => !names.includes(name) && name !== REQUEST_VARIABLE))
}
