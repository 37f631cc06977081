import { existsSync, type FSWatcher, watch } from 'node:fs'
import { basename, dirname, join } from 'node:path'
import * as z from 'zod'
import { SECOND } from '../../base/clock.ts'
import { messageOf } from '../../base/errors.ts'
import { readIfThere, writeWhole } from '../../base/files.ts'
import { startWorker } from '../../base/worker.ts'
import type { Host } from '../engine.ts'
import { record, textAt } from '../lenient.ts'
import { type AppServer, type Incoming, joinShared } from './app-server.ts'
import { configFile, configFolder, controlSocket, hooksFile } from './folder.ts'
import { type Follower, followThread, type Spawn, statusSchema, threadSchema } from './thread.ts'

const POLL = 10 * SECOND
/** A socket's link appears a moment before it answers, and a restarting server is back within a second. */
const FIRST_RETRY = 100
/** Whoever edits the config has the app-server reload it afterwards. */
const RELOAD_DELAY = SECOND

const report = (error: unknown) => console.error(new Date().toISOString(), 'codex', messageOf(error))

/** The sessions last known to be loaded. It is a file, so that those that went while Rostrum was away are ended too. */
function createRoster(host: Host) {
  const file = join(host.paths.engines, 'codex-threads')
  const ids = new Set(readIfThere(file)?.split('\n').filter(Boolean))
  const save = () => writeWhole(file, [...ids].join('\n'), 0o600)
  function end(id: string): void {
    if (!ids.delete(id)) return
    host.observe({ type: 'session.end', reason: 'other', session: { engine: 'codex', id } })
    save()
  }
  return {
    end,
    add(id: string): void {
      ids.add(id)
      save()
    },
    keepOnly(loaded: string[]): void {
      for (const id of ids) if (!loaded.includes(id)) end(id)
    },
  }
}

/** Follows every thread that one connection shows. */
function followAll(host: Host, server: AppServer, roster: ReturnType<typeof createRoster>) {
  /** Each thread's messages are taken in order, after it has been read. Undefined stands for one of no interest. */
  const threads = new Map<string, Promise<Follower | undefined>>()
  const followers = new Set<Follower>()
  let stopped = false
  const spawn: Spawn = (work) => void work.catch((error) => stopped || report(error))

  async function meet(threadId: string, shown?: unknown): Promise<Follower | undefined> {
    const thread = threadSchema.parse(shown ?? (await server.call('thread/read', { threadId })).thread)
    // Codex makes titles and memories in threads of its own.
    const isChore = thread.ephemeral || (!thread.parentThreadId && 'subAgent' in record.parse(thread.source))
    if (thread.status === 'gone') threads.delete(threadId)
    if (isChore || stopped || thread.status === 'gone') return undefined
    const follower = followThread(host, server, thread, spawn)
    followers.add(follower)
    await follower.start()
    if (follower.session && !stopped) roster.add(follower.session)
    return follower
  }

  function follow(threadId: string, shown?: unknown): Promise<Follower | undefined> {
    const follower =
      threads.get(threadId) ??
      meet(threadId, shown).catch(() => {
        threads.delete(threadId)
        return undefined
      })
    threads.set(threadId, follower)
    return follower
  }

  async function route(message: Incoming): Promise<void> {
    const { method, params } = message
    const threadId = textAt(params, 'threadId') ?? textAt(record.parse(params.thread), 'id')
    if (!threadId) return
    const isStatus = method === 'thread/status/changed'
    if (method === 'thread/closed' || (isStatus && statusSchema.parse(params.status) === 'gone')) {
      const leaving = threads.get(threadId)
      threads.delete(threadId)
      const follower = await leaving
      follower?.stop()
      if (follower) followers.delete(follower)
      if (!stopped) roster.end(threadId)
    } else if (method === 'thread/started') await follow(threadId, params.thread)
    else (await (isStatus ? follow(threadId) : threads.get(threadId)))?.onMessage(message)
  }
  server.onMessage = (message) => spawn(route(message))

  return {
    async list(): Promise<void> {
      const loaded = z.array(z.string()).parse((await server.call('thread/loaded/list', {})).data)
      if (!stopped) roster.keepOnly([...loaded, ...threads.keys()])
      await Promise.all(loaded.map((threadId) => follow(threadId)))
    },
    onConfigChange(): void {
      for (const follower of followers) spawn(follower.onConfigChange())
    },
    stop(): void {
      stopped = true
      for (const follower of followers) follower.stop()
      server.close()
    },
  }
}

/** Stays connected to Codex's shared app-server whenever there is one. With none, it costs a `stat` every ten seconds. */
export function attach(host: Host) {
  const roster = createRoster(host)
  const watchers = new Map<string, FSWatcher>()
  let connection: ReturnType<typeof followAll> | undefined
  let retry = POLL
  let reload: NodeJS.Timeout | undefined
  let closed = false

  function trySoon(): void {
    retry = FIRST_RETRY
    worker.wake()
  }

  function onChange(name: string | null): void {
    if (name?.startsWith('app-server-control')) trySoon()
    if (name !== basename(configFile()) && name !== basename(hooksFile())) return
    clearTimeout(reload)
    reload = setTimeout(() => connection?.onConfigChange(), RELOAD_DELAY)
  }

  function watchFolders(): void {
    for (const folder of [configFolder(), dirname(controlSocket())]) {
      if (watchers.has(folder) || !existsSync(folder)) continue
      try {
        const watcher = watch(folder, (_, name) => onChange(name))
        watchers.set(
          folder,
          watcher.on('error', () => watchers.delete(folder)),
        )
      } catch {
        // With no watch to be had, the poll finds the server.
      }
    }
  }

  async function connect(): Promise<void> {
    const server = await joinShared().catch(() => undefined)
    if (closed) return server?.close()
    if (!server) return roster.keepOnly([])
    const current = followAll(host, server, roster)
    connection = current
    server.closed.then(() => {
      current.stop()
      connection = undefined
    })
    try {
      await current.list()
      server.closed.then(trySoon)
    } catch (error) {
      current.stop()
      if (!closed) report(error)
    }
  }

  const worker = startWorker(async () => {
    watchFolders()
    if (!connection) await connect()
    retry = Math.min(retry * 2, POLL)
    return connection ? POLL : retry
  })

  return {
    close(): void {
      closed = true
      clearTimeout(reload)
      for (const watcher of watchers.values()) watcher.close()
      connection?.stop()
      worker.stop()
    },
  }
}
