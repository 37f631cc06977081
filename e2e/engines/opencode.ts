import { mkdirSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { until } from '../../src/testing/until.ts'
import { call } from '../harness/model.ts'
import { chatCompletions } from '../harness/protocols.ts'
import { TOOLS } from '../harness/world.ts'

const folderIn = ({ home }) => join(home, '.config/opencode')
const shell = (command) => call('bash', { command })

export const driver = {
  engine: 'opencode',

  /** OpenCode's SDK is left uninstalled, so that every start shows that our plugin causes no wait for npm. */
  prepare(world) {
    symlinkSync(join(TOOLS, `opencode-${process.platform}-${process.arch}/bin/opencode`), join(world.bin, 'opencode'))
    Object.assign(world.env, {
      OPENCODE_DISABLE_MODELS_FETCH: '1',
      OPENCODE_DISABLE_AUTOUPDATE: '1',
      OPENCODE_DISABLE_LSP_DOWNLOAD: '1',
    })
    world.model.speak(chatCompletions)
    const mock = {
      npm: '@ai-sdk/openai-compatible',
      options: { baseURL: `${world.model.url}/v1`, apiKey: 'made-up' },
      models: { m: { tool_call: true } },
    }
    const config = { $schema: 'https://opencode.ai/config.json', model: 'mock/m', enabled_providers: ['mock'] }
    mkdirSync(folderIn(world), { recursive: true })
    writeFileSync(join(folderIn(world), 'opencode.json'), JSON.stringify({ ...config, provider: { mock } }))
  },

  configFiles: (world) =>
    ['opencode.json', '.npmrc', 'plugins/rostrum.js', 'skills/conduct-join/SKILL.md'].map((name) =>
      join(folderIn(world), name),
    ),

  async launch(world, { cwd, asks, args = [], config = {} }) {
    // OpenCode would otherwise ask before the third identical call in a row.
    const permission = { bash: asks ? 'ask' : 'allow', doom_loop: 'allow' }
    const content = `OPENCODE_CONFIG_CONTENT=${JSON.stringify({ permission, ...config })}`
    const pane = world.terminal(['env', content, 'opencode', ...args], cwd)
    await until(() => /ctrl\+p/.test(pane.screen()), { every: 200, timeout: 60_000, explain: pane.screen })
    return pane
  },

  shell,
  guarded: shell,
  write: (filePath, content) => call('write', { filePath, content }),
  question: (question, labels, more = {}) =>
    call('question', {
      questions: [
        {
          question,
          header: 'Choice',
          options: labels.map((label) => ({ label, description: `Use ${label}` })),
          ...more,
        },
      ],
    }),
  report: (text) => shell(`rostrum link report --state done --text '${text}'`),
}
