import type { Variables } from '../variables.ts'

/** Gemini CLI gives its session's id to hooks only. What a hook passes on is set by its own script. */
export const variables: Variables = {
  id: 'GEMINI_SESSION_ID',
  flag: 'GEMINI_CLI',
  hook: ['ROSTRUM_TERMINAL', 'ROSTRUM_TMUX_PANE', 'ROSTRUM_HOOK_PARENT'],
}
