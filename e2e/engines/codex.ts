import { lstatSync, mkdirSync, readdirSync, readlinkSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { readIfThere } from '../../src/base/files.ts'
import { isRunning } from '../../src/base/processes.ts'
import { until } from '../../src/testing/until.ts'
import { call } from '../harness/model.ts'
import { TOOLS } from '../harness/world.ts'
import { responses } from './codex-responses.ts'

const VENDOR = join(TOOLS, `@openai/codex-${process.platform}-${process.arch}/vendor`)

/** The default model reaches its tools only through JavaScript that it gives to `exec`. */
export const tool = (name, input) => call('exec', `text(await tools.${name}(${JSON.stringify(input)}))`)

const configFor = ({ model, repo }) => `# The owner's own comment
model_provider = "scripted"
check_for_update_on_startup = false

[analytics]
enabled = false

[model_providers.scripted]
name = "scripted"
base_url = "${model.url}/v1"
env_key = "SCRIPTED_KEY"
wire_api = "responses"

[projects."${repo}"]
trust_level = "trusted"
`

/** Codex's daemon and updater outlive its windows. Only those named in this world's own pid files are ended. */
async function stop({ home }) {
  const folder = join(home, '.codex')
  const sockets = ['app-server-daemon/daemon-updater.sock', 'app-server-control/app-server-control.sock']
    .map((link) => join(folder, link))
    .filter((link) => lstatSync(link, { throwIfNoEntry: false })?.isSymbolicLink())
    .map((link) => readlinkSync(link))
  for (const name of ['daemon-updater.pid', 'daemon.pid']) {
    const { pid, processIdentity } = JSON.parse(readIfThere(join(folder, 'app-server-daemon', name)) || '{}')
    const running = () => pid && isRunning(pid, processIdentity?.startTicks?.toString() ?? null)
    if (running()) process.kill(pid, 'SIGKILL')
    await until(() => !running())
  }
  // These lie in /tmp, whatever TMPDIR says, under names that are made from the config folder's.
  for (const socket of sockets) for (const file of [socket, `${socket}.lock`]) rmSync(file, { force: true })
}

export const driver = {
  engine: 'codex',
  prepare(world) {
    symlinkSync(join(VENDOR, readdirSync(VENDOR)[0], 'bin/codex'), join(world.bin, 'codex'))
    mkdirSync(join(world.home, '.codex'))
    writeFileSync(join(world.home, '.codex/config.toml'), configFor(world))
    world.env.SCRIPTED_KEY = 'made-up'
    world.model.speak(responses)
  },
  stop,
  configFiles: ({ home }) => ['config.toml', 'hooks.json'].map((name) => join(home, '.codex', name)),
  async launch(world, { cwd, asks, args = [] }) {
    const mode = asks ? [] : ['--sandbox', 'danger-full-access', '--ask-for-approval', 'never']
    const pane = world.terminal(['codex', ...mode, ...args], cwd)
    await pane.shows(' · ~')
    return pane
  },
  shell: (cmd, more = {}) => tool('exec_command', { cmd, login: false, ...more }),
  guarded: (cmd) => tool('exec_command', { cmd, sandbox_permissions: 'require_escalated', justification: 'May I?' }),
  write: (path, content) =>
    tool(
      'apply_patch',
      `*** Begin Patch\n*** Add File: ${path}\n${content.trimEnd().replace(/^/gm, '+')}\n*** End Patch`,
    ),
  question: (title, options) => call('request_user_input_async', { questions: [{ title, options }] }),
  report: (text) => tool('mcp__rostrum__report', { state: 'done', text }),
}
