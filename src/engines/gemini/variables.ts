import type { Variables } from '../variables.ts'

export const variables: Variables = { id: 'GEMINI_SESSION_ID', flag: 'GEMINI_CLI', hook: [] }
