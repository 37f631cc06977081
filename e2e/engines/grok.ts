import { existsSync, mkdirSync, readFileSync, renameSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { brotliDecompressSync } from 'node:zlib'
import { isRunning } from '../../src/base/processes.ts'
import { until } from '../../src/testing/until.ts'
import { call } from '../harness/model.ts'
import { chatCompletions } from '../harness/protocols.ts'
import { PROJECT, TOOLS } from '../harness/world.ts'

const LONG_SUMMARY = `<summary>${'The work so far. '.repeat(60)}</summary>`

/** The npm package holds the program compressed, for an install script that is never run. */
function unpacked() {
  const packed = join(TOOLS, `@xai-official/grok-${process.platform}-${process.arch}/bin/grok.br`)
  const program = join(PROJECT, `e2e/artifacts/grok-${statSync(packed).size}/grok`)
  if (!existsSync(program)) {
    mkdirSync(dirname(program), { recursive: true })
    writeFileSync(`${program}.${process.pid}`, brotliDecompressSync(readFileSync(packed)), { mode: 0o755 })
    renameSync(`${program}.${process.pid}`, program)
  }
  return program
}

/** Grok's requests for a title or a summary offer tools too. Only they say which to choose. */
const protocol = {
  ...chatCompletions,
  read: (body) => ({ ...chatCompletions.read(body), side: !body.tools?.length || body.tool_choice !== undefined }),
  write: (blocks, ...rest) =>
    chatCompletions.write(
      // Grok refuses a short summary, and then does not compact.
      blocks.map((block) => (block.text?.startsWith('<summary>') ? { ...block, text: LONG_SUMMARY } : block)),
      ...rest,
    ),
}

const shell = (command) => call('run_terminal_command', { command, description: 'Run a command' })

export const driver = {
  engine: 'grok',
  prepare({ home, bin, env, model }) {
    symlinkSync(unpacked(), join(bin, 'grok'))
    Object.assign(env, { XAI_API_KEY: 'made-up', GROK_DISABLE_AUTOUPDATER: '1' })
    for (const feature of ['TELEMETRY_ENABLED', 'TURN_SUMMARY', 'SESSION_RECAP', 'TITLE_REFRESH', 'PROMPT_SUGGESTIONS'])
      env[`GROK_${feature}`] = '0'
    mkdirSync(join(home, '.grok'))
    writeFileSync(
      join(home, '.grok/config.toml'),
      `[models]\ndefault = "mock"\n\n[model.mock]\nmodel = "mock"\nbase_url = "${model.url}/v1"\napi_key = "made-up"\n`,
    )
    model.speak(protocol)
  },
  configFiles: ({ home }) => [join(home, '.grok/hooks/rostrum.json')],
  async launch(world, { cwd, asks }) {
    const pane = world.terminal(['grok', ...(asks ? [] : ['--always-approve'])], cwd)
    // It writes to its home for a moment after its terminal has gone.
    world.onClose(() => until(() => !isRunning(pane.pid, null)))
    await pane.shows('❯')
    return pane
  },
  shell,
  // Grok runs simple commands such as touch unasked.
  guarded: (command) => shell(`${command} && env >/dev/null`),
  write: (file_path, content) => call('write', { file_path, content }),
  question: (question, labels) =>
    call('ask_user_question', {
      questions: [{ question, options: labels.map((label) => ({ label, description: `Use ${label}` })) }],
    }),
  report: (text) => shell(`~/.rostrum/bin/rostrum link report --state done --text '${text}'`),
  async acceptDialog(window) {
    await window.shows('(○)')
    // A permission's first choice switches every later one off.
    window.press(...(window.screen().includes("(●) Yes, and don't ask again") ? ['Down', 'Enter'] : ['Enter']))
  },
}
