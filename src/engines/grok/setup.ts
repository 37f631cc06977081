import { commandHookSetup } from '../command-hooks.ts'
import { hookScript } from '../hook-scripts.ts'
import { configFolder } from './files.ts'
import { MATCHER } from './tools.ts'

export const HOOKS_FILE = 'hooks/rostrum.json'

export const setup = commandHookSetup({
  name: 'grok',
  folder: configFolder,
  file: HOOKS_FILE,
  events: {
    SessionStart: '',
    UserPromptSubmit: '',
    PreToolUse: MATCHER,
    PostToolUse: MATCHER,
    PostToolUseFailure: MATCHER,
    PermissionDenied: MATCHER,
    Notification: 'permission_prompt|elicitation_dialog',
    SubagentStart: '',
    PostCompact: '',
    Stop: '',
    StopFailure: '',
    StopCancelled: '',
    SessionEnd: '',
  },
  options: { timeout: 20 },
  shell: 'sh',
  script: (paths) => hookScript(paths, 'grok'),
  async obstacle(grok, script) {
    const { stdout } = await grok('inspect', '--json')
    const listed = stdout.includes(JSON.stringify(script).slice(1, -1).split("'")[0] as string)
    return listed ? undefined : 'grok inspect does not list the hooks'
  },
  note: 'A window that is open now connects when you restart it, or press r in its /hooks.',
})
