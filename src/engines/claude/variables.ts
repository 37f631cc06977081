import type { Variables } from '../variables.ts'

export const variables: Variables = {
  id: 'CLAUDE_CODE_SESSION_ID',
  pid: 'CLAUDE_PID',
  flag: 'CLAUDECODE',
  hook: ['CLAUDE_PID', 'CLAUDE_CODE_SESSION_ATTENDED', 'CLAUDE_CODE_ENTRYPOINT', 'GROK_HOOK_EVENT'],
}
