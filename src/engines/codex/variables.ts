import type { Variables } from '../variables.ts'

export const variables: Variables = { id: 'CODEX_SESSION_ID', hook: [] }
