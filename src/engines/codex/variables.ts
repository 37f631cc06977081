import type { Variables } from '../variables.ts'

/** Hooks pass on nothing: they run in the shared app-server's environment, which is that of the first terminal. */
export const variables: Variables = { id: 'CODEX_SESSION_ID', hook: [] }
