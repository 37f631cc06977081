// Runs inside OpenCode. An open window keeps the plugin that it loaded through any upgrade, so this only carries.
import { writeFileSync } from 'node:fs'
import { delimiter, dirname } from 'node:path'
import { ping } from '../../../base/socket.ts'
import { PROBE_VARIABLE } from '../../variables.ts'
import { SESSION_VARIABLE } from '../variables.ts'
import type {
  BusEvent,
  Call,
  Fields,
  Message,
  Part,
  Places,
  PluginInput,
  Server,
  SessionInfo,
  ToolInput,
  ToolResult,
} from './api.ts'
import { type Conversation, openConversation } from './conversation.ts'
import { daemonAt } from './daemon.ts'
import { createDialogs } from './dialogs.ts'

/** Two config folders may each hold the file that loads this. */
const started = new WeakSet<PluginInput>()
/** By folder. OpenCode restarts its plugins when its config changes, and the sessions go on. */
const suspended = new Map<string, SessionInfo[]>()

/** Whatever a hook throws refuses the tool or loses the prompt, so a fault must come to nothing. */
const harmless =
  <Args extends unknown[], Result>(hook: (...args: Args) => Result) =>
  async (...args: Args): Promise<Awaited<Result> | undefined> => {
    try {
      return await hook(...args)
    } catch {
      return undefined
    }
  }

function append(result: ToolResult, text: string): void {
  if (Array.isArray(result.content)) result.content.push({ type: 'text', text })
  else result.output = `${result.output ?? ''}\n\n${text}`
}

function hooksFor({ client, directory }: PluginInput, places: Places) {
  const server = harmless(async (method: string, url: string, body?: object) => {
    const { data, error } = await client._client.request({
      method,
      url,
      body,
      headers: { 'content-type': 'application/json' },
    })
    return error ? undefined : (data ?? {})
  }) as Server
  const daemon = daemonAt(places)
  const dialogs = createDialogs(daemon, server)
  /** A child session is filed under its own id with the conversation that it works for. */
  const conversations = new Map<string, Conversation>()
  const running = new Map<string, { call: Call; context?: string }>()
  let servers: string[] = []

  const keyOf = (sessionId: string, callId?: string) => `${sessionId} ${callId}`
  const topLevel = (id: string) => (conversations.get(id)?.info.id === id ? conversations.get(id) : undefined)

  /** A session is met when it first does something. The many that are merely stored are none of Rostrum's business. */
  async function meet(id: string): Promise<Conversation> {
    const known = conversations.get(id)
    if (known?.isOpen()) return known
    const info = { id, directory, ...(await server<SessionInfo>('GET', `/session/${id}`)) }
    const meanwhile = info.parentID ? await meet(info.parentID) : conversations.get(id)
    const conversation = meanwhile?.isOpen() ? meanwhile : openConversation(info, daemon, server)
    conversations.set(id, conversation)
    return conversation
  }

  const refusalOf = harmless(async ({ tool, sessionID, callID }: ToolInput, args: Fields) => {
    const conversation = await meet(sessionID)
    const call = { id: callID, tool, args, servers }
    // A call that fails has no result to add to, so mail waits for one that has.
    const reply = await daemon.send(
      conversation.payload('tool.before', { call, subagent: !topLevel(sessionID), mute: true }),
    )
    if (reply.deny) return reply.deny
    Object.assign(args, reply.args)
    running.set(keyOf(sessionID, callID), { call, context: reply.context })
    return undefined
  })

  function finish(sessionId: string, callId?: string) {
    const entry = running.get(keyOf(sessionId, callId))
    running.delete(keyOf(sessionId, callId))
    return entry
  }

  function onPart(part: Part): void {
    if (part.type === 'text') topLevel(part.sessionID)?.onText(part)
    // No hook runs after a tool that throws.
    const call = part.state?.status === 'error' ? finish(part.sessionID, part.callID)?.call : undefined
    if (call)
      conversations.get(part.sessionID)?.tell('tool.after', { call, failed: true, subagent: !topLevel(part.sessionID) })
  }

  async function onEvent({ type, properties }: BusEvent): Promise<void> {
    switch (type) {
      case 'message.part.updated':
        return onPart(properties.part)
      case 'message.updated':
        return topLevel(properties.info.sessionID)?.onMessage(properties.info)
      case 'permission.asked':
      case 'question.asked': {
        const { sessionID, tool } = properties
        return dialogs.onAsked({
          kind: type.replace('.asked', ''),
          request: properties,
          conversation: conversations.get(sessionID) ?? (await meet(sessionID)),
          call: running.get(keyOf(sessionID, tool?.callID))?.call,
        })
      }
      case 'permission.replied':
      case 'question.replied':
      case 'question.rejected':
        return dialogs.onReplied(properties.requestID, type === 'question.rejected' || properties.reply === 'reject')
      case 'session.error':
        return topLevel(properties.sessionID)?.onError(properties.error)
      case 'session.idle':
        dialogs.onIdle(properties.sessionID)
        return topLevel(properties.sessionID)?.onIdle()
      case 'session.compacted':
        return topLevel(properties.sessionID)?.tell('session.compacted')
      case 'session.updated':
      case 'session.deleted':
        if (type === 'session.deleted' || properties.info.time?.archived) topLevel(properties.info.id)?.close(true)
    }
  }

  for (const info of suspended.get(directory) ?? []) conversations.set(info.id, openConversation(info, daemon, server))

  return {
    config: harmless(({ mcp }: { mcp?: Fields }) => {
      servers = Object.keys(mcp ?? {})
    }),

    event: harmless(({ event }: { event: BusEvent }) => onEvent(event)),

    'command.execute.before': harmless(async (input: { command: string; sessionID: string; arguments: string }) => {
      await meet(input.sessionID)
      topLevel(input.sessionID)?.onCommand(input.command, input.arguments)
    }),

    'chat.message': harmless(async (_: unknown, { message, parts }: { message: Message; parts: Part[] }) => {
      await meet(message.sessionID)
      await topLevel(message.sessionID)?.onPrompt(message, parts)
    }),

    async 'tool.execute.before'(input: ToolInput, output: { args: Fields }): Promise<void> {
      const refusal = await refusalOf(input, output?.args)
      if (refusal) throw new Error(refusal)
    },

    'tool.execute.after': harmless(async ({ sessionID, callID }: ToolInput, result?: ToolResult) => {
      const before = finish(sessionID, callID)
      if (!before) return
      const { exit = 0, answers } = result?.metadata ?? {}
      const after = await daemon.contextFor(
        (await meet(sessionID)).payload('tool.after', {
          call: before.call,
          failed: !result || result.isError === true || exit !== 0,
          answers,
          subagent: !topLevel(sessionID),
          mute: !result,
        }),
      )
      for (const text of [before.context, after]) if (text && result) append(result, text)
    }),

    'shell.env': harmless(({ sessionID = '' }: { sessionID?: string }, { env }: { env: Record<string, string> }) => {
      const conversation = conversations.get(sessionID)
      if (!conversation || !daemon.isOn()) return
      env[SESSION_VARIABLE] = conversation.info.id
      env.ROSTRUM_HOME = places.home
      env.PATH = [env.PATH ?? process.env.PATH, dirname(places.launcher)].filter(Boolean).join(delimiter)
    }),

    dispose: harmless(async () => {
      const open = [...new Set(conversations.values())].filter((conversation) => conversation.isOpen())
      suspended.set(
        directory,
        open.map(({ info }) => info),
      )
      for (const conversation of open) conversation.close()
      await daemon.flush()
    }),
  }
}

export async function start(input: PluginInput, places: Places): Promise<object> {
  if (started.has(input)) return {}
  started.add(input)
  const probe = process.env[PROBE_VARIABLE]
  if (!probe) return hooksFor(input, places)
  writeFileSync(probe, JSON.stringify((await ping(places.socket)) ?? {}))
  return {}
}
