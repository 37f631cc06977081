import type { Variables } from '../variables.ts'

export const variables: Variables = { pid: 'OPENCODE_PID', flag: 'OPENCODE', hook: [] }
