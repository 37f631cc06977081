import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import type { Paths } from '../../base/paths.ts'
import { run } from '../../base/run.ts'
import { post } from '../../base/socket.ts'
import { createClient } from '../client.ts'
import { answerHook } from '../hook.ts'

export type Simulated = ReturnType<typeof simulate>

/** A scripted stand-in for a Claude Code window. It knows Rostrum only by the hook payloads that a real one sends. */
export function simulate(paths: Paths, cwd: string, env: NodeJS.ProcessEnv) {
  const base = { session_id: randomUUID(), cwd }
  const heard: string[] = []

  async function hook(hook_event_name: string, fields: object = {}) {
    const body = Buffer.from(JSON.stringify({ ...base, hook_event_name, ...fields }))
    const reply = JSON.parse((await answerHook(paths, 'claude', body, env)) || '{}')
    const context: string | undefined = reply.reason ?? reply.hookSpecificOutput?.additionalContext
    if (context) heard.push(context)
    return reply.hookSpecificOutput ?? {}
  }

  /** Makes a tool call, and runs `effect` if it is let through. Returns the refusal, or the picker's answers. */
  async function tool(tool_name: string, tool_input: object, { asks = false, effect = async () => {} } = {}) {
    const call = { tool_name, tool_input }
    await sleep(300)
    const before = await hook('PreToolUse', call)
    if (before.permissionDecision === 'deny') return { refusal: String(before.permissionDecisionReason) }
    const decision =
      asks || before.permissionDecision === 'ask'
        ? (await hook('PermissionRequest', call)).decision
        : { behavior: 'allow' }
    if (decision?.behavior !== 'allow') return { refusal: String(decision?.message ?? 'The card was dropped.') }
    await effect()
    const answers: Record<string, string> = decision.updatedInput?.answers ?? {}
    await hook('PostToolUse', { ...call, tool_response: { answers } })
    return { answers }
  }

  /** What is quoted last in the mail that it has been given. */
  const lastQuoted = () => /(?:^> .*\n?)+(?![\s\S])/m.exec(heard.splice(0).at(-1) ?? '')?.[0].replace(/^> /gm, '') ?? ''

  return {
    tool,
    cwd,
    git: async (...args: string[]) => void (await run('git', args, { cwd, env })),
    rostrum: createClient(paths, { ...env, CLAUDE_CODE_SESSION_ID: base.session_id }).call,

    async begin(task: string): Promise<void> {
      await hook('SessionStart', { source: 'startup' })
      await hook('UserPromptSubmit', { prompt: `[simulated] ${task}` })
    },

    /** Ends the turn, sleeps until it is woken, and returns what it was told. */
    async say(message: string): Promise<string> {
      heard.length = 0
      await hook('Stop', { last_assistant_message: message })
      while (!heard.length) {
        const { text } = await post(paths.socket, '/wait/claude', {
          body: JSON.stringify({ ...base, hook_event_name: 'Stop' }),
        })
        if (JSON.parse(text).ring) await hook('UserPromptSubmit', { prompt: '[rostrum] Mail comes with this turn.' })
        else await sleep(500)
      }
      return lastQuoted()
    },
  }
}
