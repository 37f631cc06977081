import { homedir } from 'node:os'
import { join, resolve } from 'node:path'
import { parse } from 'jsonc-parser'
import { readIfThere } from '../../base/files.ts'
import { commandHookSetup } from '../command-hooks.ts'
import { script } from './script.ts'
import { MATCHER } from './tools.ts'

/** The override names a home, and not the folder itself. */
const folder = () => resolve(process.env.GEMINI_CLI_HOME || homedir(), '.gemini')
const FILE = 'settings.json'
const NAME = 'rostrum'

export const setup = commandHookSetup({
  name: 'gemini',
  folder,
  file: FILE,
  events: {
    SessionStart: '',
    BeforeAgent: '',
    BeforeTool: MATCHER,
    AfterTool: MATCHER,
    Notification: '',
    PreCompress: 'manual',
    AfterAgent: '',
    SessionEnd: '',
  },
  /** The time-out is in milliseconds. */
  options: { name: NAME, timeout: 20_000 },
  shell: 'bash',
  script,
  async obstacle() {
    const { enabled, disabled } = parse(readIfThere(join(folder(), FILE)) ?? '')?.hooksConfig ?? {}
    if (enabled === false) return 'hooksConfig.enabled is false in its settings'
    return Array.isArray(disabled) && disabled.includes(NAME) ? `hooksConfig.disabled lists ${NAME}` : undefined
  },
  note: 'A window that is open now connects when you restart it. Gemini CLI runs hooks only in folders that you trust.',
})
