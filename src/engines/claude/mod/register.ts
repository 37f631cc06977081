// Runs inside Claude Code, which has no Node here and reads this source before loading it: `$` calls are spelled out.
// An open window keeps the mod that it loaded through any upgrade, so this only carries; every decision is the daemon's.
import type { Fields, Host, Next, On, Reply, Result } from './api.ts'
import { site } from './site.js'

const PATIENCE_MS = 2000
const LONG_POLL_MS = 360_000
/** A request may hold 4 MB. The daemon needs a whole command, but only the start of a file. */
const LONGEST_TEXT = 100_000
const LONGEST_COMMAND = 1_100_000

let identity: Promise<{ pid: number; attended: boolean; parent?: string; probe?: string }> | undefined
/** Events leave in order, whether or not anything waits for their reply. */
let lastSent: Promise<unknown> = Promise.resolve()
let typed: boolean | undefined
/** Rostrum's lines for the prompt that is being entered. */
let beside: { text: string; context?: string } | undefined

/** The calls whose dialog stands for a hold. No other hook may approve one in the owner's place. */
const held = new Set<string>()
const callKey = (name: unknown, input: Fields) => JSON.stringify([name, input.command ?? input.file_path])

async function identify($: Host) {
  const [hook, parent, probe] = await Promise.all([
    $.process.hookEnv(),
    $.env.get('CLAUDE_CODE_SESSION_ID'),
    $.env.get('ROSTRUM_PROBE'),
  ])
  return { pid: Number(hook.CLAUDE_PID), attended: hook.CLAUDE_CODE_SESSION_ATTENDED !== '0', parent, probe }
}

async function bodyOf($: Host, payload: Fields, more: Fields = {}): Promise<string> {
  identity ??= identify($)
  const cut = (key: string, value: unknown) =>
    typeof value !== 'string' || key === 'last_assistant_message'
      ? value
      : value.slice(0, key === 'command' ? LONGEST_COMMAND : LONGEST_TEXT)
  return JSON.stringify({ ...payload, rostrum: { ...(await identity), ...more } }, cut)
}

function post($: Host, path: string, body: string, timeoutMs: number) {
  return $.http
    .fetch(`http://rostrum/${path}`, { method: 'POST', body, socketPath: site.socket, timeoutMs })
    .catch(() => undefined)
}

const replyIn = (text: string): Reply => JSON.parse(text || '{}').hookSpecificOutput ?? {}

/** Has the CLI restart the daemon or, failing that, decide alone. Undefined when Rostrum is off or gone. */
async function withoutDaemon($: Host, stdin: string, flags: string[] = []): Promise<string | undefined> {
  if (await $.fs.exists(site.off)) return undefined
  const ran = await $.process
    .run([site.launcher, 'hook', 'claude', ...flags], { stdin, env: { ROSTRUM_HOME: site.home } })
    .catch(() => undefined)
  return ran?.stdout
}

function send($: Host, payload: Fields, more?: Fields): Promise<Reply> {
  const earlier = lastSent
  const sending = (async () => {
    const body = await bodyOf($, payload, more)
    if ((await identity)?.probe) return {}
    await earlier
    const started = Date.now()
    const response = await post($, 'hook/claude', body, PATIENCE_MS)
    if (response?.status === 200) return replyIn(response.text)
    return replyIn((await withoutDaemon($, body, Date.now() - started >= PATIENCE_MS ? ['--timed-out'] : [])) ?? '')
  })().catch(() => ({}))
  lastSent = sending
  return sending
}

function withContext(result: Result, ...texts: (string | undefined)[]): Result {
  const added = texts.filter((text) => text !== undefined)
  return added.length ? { ...result, additionalContext: [...(result.additionalContext ?? []), ...added] } : result
}

async function tell($: Host, event: Fields, next: Next): Promise<Result> {
  const { additionalContext } = await send($, event)
  return withContext(await next(event), additionalContext)
}

/** Nothing waits for the daemon here, so that a tool call costs one round trip. */
function afterTool($: Host, event: Fields, next: Next): Promise<Result> {
  const answers = (event.tool_response as Fields | null | undefined)?.answers
  void send($, { ...event, tool_response: { answers } })
    .then(
      ({ additionalContext: text }) =>
        text && $.session.append({ message: { type: 'user', content: [{ type: 'text', text }] } }),
    )
    .catch(() => {})
  return next(event)
}

async function beforeTool($: Host, event: Fields, next: Next): Promise<Result> {
  const { tool: tool_name, tool_use_id, ...tool_input } = event
  const [session_id, cwd] = await Promise.all([$.session.id(), $.session.cwd()])
  // This event does not say whether a subagent made the call, so its reply must carry no mail.
  const reply = await send(
    $,
    { hook_event_name: 'PreToolUse', session_id, cwd, tool_name, tool_input, tool_use_id },
    { mute: true },
  )
  if (reply.permissionDecision === 'deny') return { deny: reply.permissionDecisionReason }
  const below = await next(event)
  if (below.deny) return below
  const result = withContext(
    reply.updatedInput ? { ...below, updatedInput: reply.updatedInput } : below,
    reply.additionalContext,
  )
  if (reply.permissionDecision !== 'ask') return result
  held.add(callKey(tool_name, tool_input))
  const { allow: _, ...unapproved } = result
  return { ...unapproved, ask: reply.permissionDecisionReason }
}

async function ownersAnswer($: Host, event: Fields, signal: AbortSignal): Promise<Fields | undefined> {
  const body = await bodyOf($, event, { request: crypto.randomUUID() })
  await lastSent
  while (!signal.aborted) {
    const response = await post($, 'hook/claude', body, LONG_POLL_MS)
    if (response?.status === 200) return replyIn(response.text).decision
    if (response?.status === 202) continue
    if (response || event.agent_id || !(await identity)?.attended || (await withoutDaemon($, '{}')) === undefined) break
    // `$.clock.sleep` would use up the hook's ten seconds of its own; waiting on a process does not.
    await $.process.run(['sleep', '0.5'])
  }
  return undefined
}

/** The dialog is on screen all the while, and the owner's own hooks run too. The first decision stands. */
function onDialog($: Host, event: Fields, next: Next): Promise<Result> {
  const isHold = held.delete(callKey(event.tool_name, event.tool_input as Fields))
  const below = next(event).then(
    (result): Result => (isHold && (result.decision as Fields | undefined)?.behavior === 'allow' ? {} : result),
  )
  const ours = ownersAnswer($, event, next.signal).then(
    (decision) => (decision ? { decision } : below),
    () => below,
  )
  return Promise.race([ours, below.then((result) => (result.decision ? result : ours))])
}

async function enter(
  $: Host,
  { text: words, asOwner, context }: { text: string; asOwner: boolean; context?: string },
): Promise<boolean> {
  // Claude Code refuses a prompt that would read as a slash command.
  const text = words.trimStart().startsWith('/') ? `"${words}"` : words
  beside = { text, context }
  const result = await $.prompt
    .submit(asOwner ? { text, asUser: true, wait: false } : { text, wait: false })
    .catch(() => ({ drop: 'failed' }))
  beside = undefined
  return result.drop === undefined
}

/** Waits for mail for as long as the window is open. */
async function listen($: Host): Promise<void> {
  let entered: number[] = []
  for (let failures = 0; ; ) {
    const payload = {
      hook_event_name: 'Listening',
      session_id: await $.session.id(),
      cwd: await $.session.cwd(),
      entered,
    }
    const response = await post($, 'wait/claude', await bodyOf($, payload, { mute: true }), LONG_POLL_MS)
    if (response && response.status < 300) {
      const { prompt, retire } = JSON.parse(response.text)
      failures = 0
      entered = prompt && (await enter($, prompt)) ? prompt.ids : []
      if (retire) await $.clock.sleep(500)
      continue
    }
    // Every window loses the daemon at once. With the pause spread out, one of them restarts it for all.
    if (failures++ % 10 === 1) await withoutDaemon($, '{}')
    await $.clock.sleep(Math.min(failures, 3) * (150 + Math.random() * 500))
  }
}

export function register(on: On): void {
  on('session.start', async ($, event, next) => {
    if (event.isInteractive) void listen($).catch(() => {})
    return next(event)
  })
  on('classic.SessionStart', async ($, event, next) => {
    const probe = await $.env.get('ROSTRUM_PROBE')
    if (probe) await $.fs.write(probe, (await post($, 'ping', await bodyOf($, event), PATIENCE_MS))?.text ?? '')
    return tell($, event, next)
  })
  on('prompt.submit', async (_, event, next) => {
    typed = ['composer', 'bridge'].includes(String((event.origin as Fields | undefined)?.kind))
    return next(event)
  })
  on('classic.UserPromptSubmit', async ($, event, next) => {
    const ours = beside?.text.trim() === String(event.prompt).trim() ? beside : undefined
    const { additionalContext, sessionTitle } = await send($, event, { typed: !ours && typed === true })
    const result = withContext(await next(event), additionalContext, ours?.context)
    return sessionTitle ? { ...result, sessionTitle } : result
  })
  on('classic.PreToolUse', async ($, event, next) => beforeTool($, event, next))
  on('classic.PermissionRequest', async ($, event, next) => onDialog($, event, next))
  on('classic.PostToolUse', async ($, event, next) => afterTool($, event, next))
  on('classic.PostToolUseFailure', async ($, event, next) => afterTool($, event, next))
  on('classic.PermissionDenied', async ($, event, next) => afterTool($, event, next))
  on('classic.Stop', async ($, event, next) => tell($, event, next))
  on('classic.StopFailure', async ($, event, next) => tell($, event, next))
  on('classic.Interrupt', async ($, event, next) => tell($, event, next))
  on('classic.SessionEnd', async ($, event, next) => tell($, event, next))
}
