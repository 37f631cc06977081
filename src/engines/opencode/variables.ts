import type { Variables } from '../variables.ts'

/** OpenCode gives a shell no session id, so the plugin sets this. */
export const SESSION_VARIABLE = 'ROSTRUM_SESSION_OPENCODE'

export const variables: Variables = { id: SESSION_VARIABLE, pid: 'OPENCODE_PID', flag: 'OPENCODE', hook: [] }
