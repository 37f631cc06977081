import type { Variables } from '../variables.ts'

export const variables: Variables = { id: 'GROK_SESSION_ID', hook: ['GROK_HOOK_NAME'] }
