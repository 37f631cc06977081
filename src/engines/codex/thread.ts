import { setTimeout as sleep } from 'node:timers/promises'
import * as z from 'zod'
import type { Happening, SessionEvent, SessionFacts } from '../../sessions/events.ts'
import type { Host } from '../engine.ts'
import { absolutePath, maybe, record, sessionId, text, textAt } from '../lenient.ts'
import type { AppServer, Incoming, RequestId } from './app-server.ts'
import { createCourier, inject } from './courier.ts'
import { areTrusted, listOurHooks } from './hooks.ts'
import { happeningOfItem, type Item, itemSchema, turnsSchema } from './items.ts'
import { askIn } from './requests.ts'
import { served } from './served.ts'
import { shellCall } from './tools.ts'

const UNGUARDED = 'not guarded, as Codex does not run our hooks: run rostrum up'
const AGAIN_MS = 50
const MOST_TRIES = 40

export const statusSchema = z
  .object({ type: z.string(), activeFlags: z.array(z.unknown()).catch([]) })
  .transform(({ type, activeFlags }) =>
    type === 'active' ? (activeFlags.length ? 'waiting' : 'working') : type === 'notLoaded' ? 'gone' : 'idle',
  )
  .catch('idle')

export const threadSchema = z.object({
  id: sessionId,
  sessionId: text,
  parentThreadId: text,
  ephemeral: maybe(z.boolean()),
  source: z.unknown().optional(),
  cwd: absolutePath,
  path: absolutePath,
  status: statusSchema,
})

type Status = z.output<typeof statusSchema>
export type Follower = ReturnType<typeof followThread>

/** Reports what goes wrong off any request's path, where nobody else would hear of it. */
export type Spawn = (work: Promise<unknown>) => void

/** Follows one loaded thread: a session, or a subagent of one, of which only the dialogs matter. */
export function followThread(host: Host, server: AppServer, thread: z.output<typeof threadSchema>, spawn: Spawn) {
  const threadId = thread.id
  const subagent = thread.parentThreadId !== undefined
  const id = subagent ? (thread.sessionId ?? thread.parentThreadId ?? threadId) : threadId
  const life = new AbortController()
  const running = new Map<string, Item>()
  const dialogs = new Map<RequestId, () => void>()
  let status: Status = 'idle'
  /** Hooks tell of prompts, tools and endings. Without them, the app-server's own account stands in. */
  let guarded = true
  let joined = false
  let joining = Promise.resolve()

  const facts = (): SessionFacts =>
    subagent
      ? { engine: 'codex', id }
      : {
          engine: 'codex',
          id,
          transcript: thread.path,
          route: 'plugin',
          attended: true,
          caveat: guarded ? '' : UNGUARDED,
        }
  const eventOf = (happening: Happening): SessionEvent => ({ ...happening, session: facts(), subagent, mute: true })
  const tell = (happening: Happening) => (life.signal.aborted ? undefined : host.observe(eventOf(happening)))
  const BEGUN: Happening = { type: 'prompt', text: '', typed: false }
  // The daemon takes a status for newer than its own state only if it is later.
  const statusNow = (): Happening => ({
    type: 'session.status',
    status: status === 'gone' ? 'idle' : status,
    at: Date.now() + 1,
  })

  const courier = createCourier({
    ...{ host, server, facts, signal: life.signal },
    isIdle: () => status === 'idle',
    notices: async () => (guarded ? host.handle({ ...eventOf(BEGUN), mute: false }, life.signal) : undefined),
    onFailed: () => tell(statusNow()),
  })

  async function askHooks(): Promise<void> {
    if (!subagent) guarded = await listOurHooks(server, host, { threadId }).then(areTrusted, () => guarded)
  }

  /** A subscriber keeps a thread loaded after its window has closed, so there is one only while a turn runs. */
  async function subscribeIfActive(): Promise<void> {
    const active = () => status !== 'idle' && !life.signal.aborted
    for (let tries = 0; active() && !joined && tries < MOST_TRIES; tries++) {
      // An open dialog's request is replayed, but not the item that it is about.
      const initialTurnsPage = status === 'waiting' ? { limit: 1, itemsView: 'full' } : undefined
      try {
        const resumed = await server.call('thread/resume', { threadId, excludeTurns: true, initialTurnsPage })
        const [turn] = turnsSchema.parse(record.parse(resumed.initialTurnsPage).data)
        for (const item of turn?.items ?? []) if (item?.status === 'inProgress') running.set(item.id, item)
        joined = true
      } catch {
        // A thread cannot be joined until its first turn has begun its rollout.
        await sleep(AGAIN_MS)
      }
    }
    if (!joined || status !== 'idle') return
    joined = false
    await server.call('thread/unsubscribe', { threadId })
  }

  function resubscribe(): void {
    joining = joining.then(subscribeIfActive).catch(() => {})
  }

  /** A thread says that it is idle a moment before its turn's end is on record. */
  async function lastTurn() {
    for (let tries = 1; ; tries++) {
      await sleep(AGAIN_MS)
      const { data } = await server.call('thread/turns/list', { threadId, limit: 1 }).catch(() => ({ data: [] }))
      const [turn] = turnsSchema.parse(data)
      if (!turn || turn.completedAt || status !== 'idle' || tries === MOST_TRIES) return turn
    }
  }

  /** No hook runs for a turn that failed. */
  async function onTurnOver(): Promise<void> {
    const turn = await lastTurn()
    if (status !== 'idle') return
    const said = turn?.items.findLast((item) => item?.type === 'agentMessage')?.text ?? ''
    if (turn?.status === 'failed') tell({ type: 'turn.end', text: '', error: turn.error?.message ?? 'an API error' })
    else if (!guarded && turn?.status === 'interrupted') tell({ type: 'turn.interrupted', refused: false })
    else if (!guarded && said) tell({ type: 'turn.end', text: said })
    tell(statusNow())
  }

  function onStatus(next: Status): void {
    const was = status
    status = next
    resubscribe()
    if (next === 'idle') {
      for (const close of dialogs.values()) close()
      running.clear()
    }
    if (subagent || next === was) return
    if (next === 'idle') spawn(onTurnOver())
    if (was !== 'idle') return
    tell(BEGUN)
    spawn(courier.run())
    spawn(askHooks())
  }

  /** The window shows the same dialog all the while. Codex takes the first answer and closes the other's. */
  async function onRequest(message: Incoming, requestId: RequestId): Promise<void> {
    if (dialogs.has(requestId)) return
    const open = new AbortController()
    dialogs.set(requestId, () => {
      dialogs.delete(requestId)
      open.abort()
    })
    await joining
    const ask = askIn(message, [...running.values()])
    if (!ask || open.signal.aborted) return
    const { call, dialog, resultOf } = ask
    open.signal.addEventListener('abort', () => tell({ type: 'ask.closed', call }))
    const request = [threadId, message.params.turnId, message.params.itemId, requestId].join(' ')
    const opened = eventOf({
      type: 'ask.opened',
      call,
      dialog,
      request,
      shown: true,
      answeredBy: resultOf ? undefined : 'window',
    })
    const { answer } = (await host.handle(opened, open.signal)).verdict
    if (!answer || !resultOf || open.signal.aborted) return
    // A refusal has no field for the owner's words.
    if (answer.kind === 'deny') await inject(server, threadId, answer.message).catch(() => {})
    server.reply(requestId, resultOf(answer))
  }

  function onItem(item: Item, done: boolean): void {
    if (done) running.delete(item.id)
    else running.set(item.id, item)
    // Only the app-server knows that a call failed, which lets a push's go survive a try inside the sandbox.
    const isNews = !guarded || item.status === 'failed' || item.status === 'declined'
    const happening = done && isNews && !subagent && happeningOfItem(item)
    if (happening) tell(happening)
  }

  return {
    /** Undefined for a subagent. */
    session: subagent ? undefined : id,

    async start(): Promise<void> {
      status = thread.status
      await askHooks()
      if (life.signal.aborted) return
      if (!subagent) {
        const session = { ...facts(), cwd: thread.cwd }
        if (!host.observe({ ...statusNow(), session }))
          host.observe({ type: 'session.start', source: 'resume', session })
        if (status !== 'idle') tell(BEGUN)
        served.set(id, {
          isOurs: courier.isOurs,
          onHook() {
            guarded = true
          },
        })
        spawn(courier.run())
      }
      resubscribe()
    },

    async onConfigChange(): Promise<void> {
      await askHooks()
      if (!subagent) tell({ type: 'session.seen' })
    },

    onMessage(message: Incoming): void {
      const { method, params } = message
      const item =
        method === 'item/started' || method === 'item/completed' ? itemSchema.safeParse(params.item).data : undefined
      const typed = method === 'item/commandExecution/terminalInteraction' && textAt(params, 'stdin')?.trim()
      if (message.id !== undefined) spawn(onRequest(message, message.id))
      else if (item) onItem(item, method === 'item/completed')
      else if (method === 'thread/status/changed') onStatus(statusSchema.parse(params.status))
      else if (method === 'serverRequest/resolved') dialogs.get(params.requestId as RequestId)?.()
      // No hook runs for `write_stdin`. This comes too late to stop it, but not to learn what it changed.
      else if (typed)
        tell({ type: 'tool.after', call: shellCall(typed, running.get(String(params.itemId))?.cwd), failed: false })
    },

    /** Its cards stay, for a connection that may follow. */
    stop(): void {
      life.abort()
      for (const close of dialogs.values()) close()
      if (!subagent) served.delete(id)
    },
  }
}
