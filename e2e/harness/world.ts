import { execFileSync } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { chmodSync, mkdirSync, mkdtempSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { attempt } from '../../src/base/files.ts'
import { isRunning } from '../../src/base/processes.ts'
import { run } from '../../src/base/run.ts'
import { makeRepo } from '../../src/testing/scratch.ts'
import { until } from '../../src/testing/until.ts'
import { startModel } from './model.ts'

export const PROJECT = process.cwd()
export const TOOLS = join(PROJECT, 'e2e/tools/node_modules')
export const MANUAL = ['--permission-mode', 'manual']
export const FREE_SHELL = [...MANUAL, '--allowedTools', 'Bash']
const KEY = 'made-up-key-for-a-scripted-model'

/** A throwaway machine: its own home, PATH, tmux server, repository and scripted model, with the real Claude Code. */
export async function createWorld({ cli = join(PROJECT, 'dist/cli.cjs'), env: moreEnv = {} } = {}) {
  const root = mkdtempSync(join(tmpdir(), 'w'))
  const [home, bin, runtime] = ['home', 'bin', 'run'].map((name) => join(root, name))
  for (const dir of [join(home, '.claude'), bin, runtime]) mkdirSync(dir, { recursive: true })
  chmodSync(runtime, 0o700)
  symlinkSync(process.execPath, join(bin, 'node'))
  symlinkSync(join(TOOLS, `@anthropic-ai/claude-code-${process.platform}-${process.arch}/claude`), join(bin, 'claude'))
  writeFileSync(join(home, '.gitconfig'), readFileSync(join(process.env.HOME, '.gitconfig')))

  const model = await startModel()
  const repo = makeRepo(undefined, join(home, 'shop'))
  const env = {
    HOME: home,
    PATH: `${bin}:/usr/bin:/bin`,
    TMPDIR: runtime,
    XDG_RUNTIME_DIR: runtime,
    CLAUDE_CODE_TMPDIR: runtime,
    LANG: 'C.UTF-8',
    TERM: 'xterm-256color',
    SHELL: '/bin/bash',
    ANTHROPIC_BASE_URL: model.url,
    ANTHROPIC_API_KEY: KEY,
    DISABLE_AUTOUPDATER: '1',
    DISABLE_TELEMETRY: '1',
    DISABLE_ERROR_REPORTING: '1',
    ...moreEnv,
  }
  writeFileSync(
    join(home, '.claude.json'),
    JSON.stringify({
      hasCompletedOnboarding: true,
      customApiKeyResponses: { approved: [KEY.slice(-20)], rejected: [] },
      projects: { [home]: { hasTrustDialogAccepted: true }, [repo]: { hasTrustDialogAccepted: true } },
    }),
  )

  const tmux = (...args) => execFileSync('tmux', ['-S', join(root, 'tmux'), ...args], { env, encoding: 'utf8' })
  const rostrum = (...args) => run(process.execPath, [cli, ...args], { env, cwd: repo })
  const json = async (...args) => {
    const { stdout, stderr, code } = await rostrum(...args, '--json')
    if (code !== 0) throw new Error(`rostrum ${args.join(' ')}: ${stderr}`)
    return JSON.parse(stdout)
  }
  const panes = []
  const closers = []

  /** Opens a terminal running `command`. */
  function terminal(command, cwd = repo) {
    const name = `t${panes.length}`
    const size = ['-x', '120', '-y', '50']
    const pid = Number(tmux('new-session', '-dPF', '#{pane_pid}', '-s', name, ...size, '-c', cwd, ...command))
    const screen = () => tmux('capture-pane', '-p', '-t', name)
    const press = (...keys) => tmux('send-keys', '-t', name, ...keys)
    const pane = {
      pid,
      screen,
      press,
      shows: (text) => until(() => screen().includes(text), { every: 50, explain: () => `${text}\n${screen()}` }),
      async type(text) {
        press('-l', text)
        await sleep(350)
        press('Enter')
      },
    }
    panes.push(pane)
    return pane
  }

  /** Opens a Claude Code window and waits for its prompt. */
  async function claude({ args = MANUAL, cwd = repo, resume = undefined, env: more = [] } = {}) {
    const id = resume ?? randomUUID()
    const pane = terminal(['env', ...more, 'claude', resume ? '--resume' : '--session-id', id, ...args], cwd)
    await pane.shows('❯')
    const requests = () => model.requests.filter((request) => request.session === window.id && !request.side)
    const window = {
      ...pane,
      id,
      requests,
      run: (...steps) => pane.type(model.script(...steps)),
      /** The first model request that brought `text` to this session. */
      told: (text) =>
        until(() => requests().find((request) => request.latest.includes(text)), {
          every: 5,
          explain: () => `${text}\n${pane.screen()}\n${requests().at(-1)?.latest.slice(0, 600)}`,
        }),
      /** Its row on the board, once that matches `wanted`. */
      session: (wanted = {}) =>
        until(
          async () =>
            (await json('status')).sessions.find(
              (session) =>
                session.pid === pane.pid && Object.entries(wanted).every(([key, value]) => session[key] === value),
            ),
          { explain: async () => `${JSON.stringify(wanted)}\n${(await rostrum('status')).stdout}${pane.screen()}` },
        ),
    }
    return window
  }

  async function close() {
    await rostrum('off')
    if (panes.length) await run('tmux', ['-S', join(root, 'tmux'), 'kill-server'], { env })
    for (const closer of closers) await closer()
    model.close()
    await until(() => panes.every(({ pid }) => !isRunning(pid, null)))
    // An engine's helpers may write a last file as they go.
    await until(() => attempt(() => rmSync(root, { recursive: true, force: true }) ?? true), { every: 200 })
  }

  const cards = (count) =>
    until(
      async () => {
        const open = await json('cards')
        return open.length === count && open
      },
      {
        explain: async () =>
          `${count} cards\n${(await rostrum('cards', '--all')).stdout}${(await rostrum('log')).stdout}`,
      },
    )

  async function up(...args) {
    const result = await rostrum('up', '--yes', '--no-open', ...args)
    if (result.code !== 0) throw new Error(result.stdout + result.stderr)
    return result.stdout
  }

  /** Waits until a card has this status, and returns it. */
  const settled = ({ id }, status) =>
    until(async () => (await json('cards', '--all')).find((card) => card.id === id && card.status === status), {
      explain: async () => (await rostrum('log')).stdout,
    })

  return {
    onClose: (closer) => closers.push(closer),
    up,
    settled,
    root,
    home,
    bin,
    repo,
    env,
    model,
    rostrum,
    json,
    cards,
    terminal,
    claude,
    close,
  }
}
