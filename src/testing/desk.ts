import { spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import { writeFileSync } from 'node:fs'
import { join, resolve } from 'node:path'
import { onTestFinished } from 'vitest'
import { pathsIn } from '../base/paths.ts'
import { variableHeader } from '../base/protocol.ts'
import { post } from '../base/socket.ts'
import { createClient } from '../cli/client.ts'
import { startDaemon } from '../daemon/daemon.ts'
import { makeRepo, scratch } from './scratch.ts'
import { until } from './until.ts'

/** A process that stands for a session's own, and is ended with the test. */
export function idleProcess(args = ['600'], env = undefined) {
  const child = spawn('sleep', args, { stdio: 'ignore', env })
  onTestFinished(() => void child.kill('SIGKILL'))
  return { pid: child.pid, kill: () => child.kill('SIGKILL') && once(child, 'exit') }
}

/** The real daemon, in this process, on its real socket and database, with a clock that the test can move. */
export async function openDesk({ settings = undefined, repo = makeRepo() } = {}) {
  const paths = pathsIn(join(scratch(), 'state'))
  let ahead = 0
  const start = () => startDaemon({ paths, app: resolve('dist'), clock: () => Date.now() + ahead })
  let daemon = await start()
  onTestFinished(() => daemon.stop())
  if (settings) writeFileSync(paths.settings, settings)
  const owner = createClient(paths, {}).call
  await owner('up', {})

  /** A Claude Code session as its command hooks show it. */
  async function session({
    cwd = repo,
    attended = undefined,
    name = undefined,
    process = idleProcess(),
    more = {},
  } = {}) {
    const variables = {
      CLAUDE_PID: process?.pid,
      CLAUDE_CODE_SESSION_ATTENDED: attended === undefined ? '' : Number(attended),
    }
    const self = {
      id: randomUUID(),
      cwd,
      process,
      /** Every text that a reply has carried to the model. */
      heard: [],
      async hook(hook_event_name, fields = {}, extra = {}) {
        const headers = Object.fromEntries(
          Object.entries({ ...variables, ...extra }).map(([key, value]) => [variableHeader(key), String(value ?? '')]),
        )
        const body = JSON.stringify({ session_id: self.id, cwd: self.cwd, hook_event_name, ...more, ...fields })
        const { status, text } = await post(paths.socket, '/hook/claude', { body, headers })
        if (status !== 200) throw new Error(text)
        const reply = JSON.parse(text)
        const output = { ...reply, ...reply.hookSpecificOutput }
        const told = output.reason ?? output.additionalContext
        if (told) self.heard.push(told)
        return {
          ...output,
          told: told ?? '',
          denied: output.permissionDecision === 'deny' ? output.permissionDecisionReason : undefined,
        }
      },
      call: (operation, input = {}) => createClient(paths, { CLAUDE_CODE_SESSION_ID: self.id }).call(operation, input),
      types: (prompt) => self.hook('UserPromptSubmit', { prompt }),
      ends: (last_assistant_message) => self.hook('Stop', { last_assistant_message }),
      /** Starts a turn as the bell does, and returns what came with it. */
      mail: async () => (await self.hook('UserPromptSubmit', { prompt: '[rostrum] bell' })).told,
      tries: (command) => self.hook('PreToolUse', { tool_name: 'Bash', tool_input: { command } }),
      finishes: (command, failed = false) =>
        self.hook(failed ? 'PostToolUseFailure' : 'PostToolUse', { tool_name: 'Bash', tool_input: { command } }),
      /** A whole tool call: `effect` runs only if the call is let through. Returns the refusal, if there is one. */
      async uses(tool_name, tool_input, effect = () => {}) {
        const { denied } = await self.hook('PreToolUse', { tool_name, tool_input })
        if (denied) return denied
        await effect()
        await self.hook('PostToolUse', { tool_name, tool_input })
      },
      row: async () => (await owner('status', {})).sessions.find(({ id }) => id === self.id),
    }
    await self.hook('SessionStart', { source: 'startup' })
    if (name) daemon.core.registry.rename(daemon.core.registry.find('claude', self.id), name)
    await self.types('Work on the shop, and do it well')
    return self
  }

  return {
    paths,
    repo,
    owner,
    session,
    core: () => daemon.core,
    cards: (count) =>
      until(
        async () => {
          const open = await owner('cards', {})
          return open.length === count && open
        },
        { timeout: 5000, explain: async () => JSON.stringify(await owner('cards', { all: true }), null, 1) },
      ),
    card: async ({ id }) => (await owner('cards', { all: true })).find((card) => card.id === id),
    answer: ({ id }, ...choices) => owner('answer', { id, choices }),
    logged: async () => (await owner('log', { limit: 1000 })).map(({ text }) => text).join('\n'),
    passTime(ms) {
      ahead += ms
    },
    async restart() {
      await daemon.stop()
      daemon = await start()
    },
  }
}
