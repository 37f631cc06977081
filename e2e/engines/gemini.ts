import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { isRunning } from '../../src/base/processes.ts'
import { writeFiles } from '../../src/testing/scratch.ts'
import { until } from '../../src/testing/until.ts'
import { call } from '../harness/model.ts'
import { TOOLS } from '../harness/world.ts'
import { generateContent } from './gemini-protocol.ts'

const SETTINGS = `{
  // Gemini CLI allows comments here, and connecting must keep them.
  "security": { "auth": { "selectedType": "gemini-api-key" } },
  "general": { "enableAutoUpdate": false, "enableAutoUpdateNotification": false },
  "privacy": { "usageStatisticsEnabled": false },
  "telemetry": { "enabled": false },
  "tools": { "useRipgrep": false },
  "model": { "name": "gemini-2.5-flash", "disableLoopDetection": true }
}
`

const shell = (command) => call('run_shell_command', { command, description: 'Run a command' })

export const driver = {
  engine: 'gemini',
  prepare({ home, bin, env, model }) {
    symlinkSync(join(TOOLS, '@google/gemini-cli/bundle/gemini.js'), join(bin, 'gemini'))
    Object.assign(env, { GEMINI_API_KEY: 'made-up', GOOGLE_GEMINI_BASE_URL: model.url })
    writeFiles(join(home, '.gemini'), {
      'settings.json': SETTINGS,
      'trustedFolders.json': JSON.stringify({ [home]: 'TRUST_FOLDER' }),
    })
    model.speak(generateContent)
  },
  configFiles: ({ home }) => [join(home, '.gemini/settings.json')],
  async launch(world, { cwd, asks }) {
    const pane = world.terminal(['gemini', '--approval-mode', asks ? 'default' : 'yolo'], cwd)
    // It writes to its home for a moment after its terminal has gone.
    world.onClose(() => until(() => !isRunning(pane.pid, null)))
    await until(() => pane.screen().includes('Type your message'), {
      timeout: 90_000,
      every: 100,
      explain: pane.screen,
    })
    return pane
  },
  shell,
  guarded: shell,
  write: (file_path, content) => call('write_file', { file_path, content }),
  question: (question, labels) =>
    call('ask_user', {
      questions: [
        {
          question,
          header: 'Choice',
          type: 'choice',
          options: labels.map((label) => ({ label, description: `Use ${label}` })),
        },
      ],
    }),
  report: (text) => shell(`~/.rostrum/bin/rostrum link report --state done --text '${text}'`),
  async acceptDialog(window) {
    await window.shows('● 1.')
    window.press('Enter')
  },
}
