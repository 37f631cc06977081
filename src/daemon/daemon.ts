import { once } from 'node:events'
import { chmodSync, lstatSync, mkdirSync, rmSync } from 'node:fs'
import { createServer, type Server } from 'node:http'
import type { AddressInfo } from 'node:net'
import { dirname, join } from 'node:path'
import { BUILD } from '../base/build.ts'
import type { Clock } from '../base/clock.ts'
import { RostrumError } from '../base/errors.ts'
import { writeWhole } from '../base/files.ts'
import type { Paths } from '../base/paths.ts'
import { run } from '../base/run.ts'
import { startWorker } from '../base/worker.ts'
import { ENGINES } from '../engines/index.ts'
import { notifyDesktop } from '../notify/desktop.ts'
import { createReminders } from '../notify/reminders.ts'
import { takeLock } from '../store/lock.ts'
import { createCallers } from './callers.ts'
import { createCore } from './core.ts'
import { createDiscovery } from './discovery.ts'
import { createDispatch } from './dispatch.ts'
import { createGuards } from './guards.ts'
import { createHousekeeping } from './housekeeping.ts'
import { listener } from './http.ts'
import { createLifecycle } from './lifecycle.ts'
import { createInvoker } from './operations.ts'
import { socketRoutes } from './socket-routes.ts'
import { createWakers } from './wakers.ts'
import { webRoutes } from './web-routes.ts'

interface Options {
  paths: Paths
  /** The folder of the running build. */
  app: string
  clock?: Clock
  onStopped?(): void
}

function privateFolder(path: string): void {
  mkdirSync(path, { recursive: true, mode: 0o700 })
  if (lstatSync(path).uid !== process.getuid?.()) throw new RostrumError('failed', `${path} belongs to another user.`)
  chmodSync(path, 0o700)
}

const listen = (server: Server, address: object) => once(server.listen(address), 'listening')

/** Returns undefined when another daemon holds the lock. */
export async function startDaemon({ paths, app, clock = Date.now, onStopped }: Options) {
  privateFolder(paths.home)
  privateFolder(dirname(paths.socket))
  const unlock = takeLock(paths.lock)
  if (!unlock) return undefined

  const core = createCore(paths, clock)
  for (const { setup } of ENGINES) setup.refresh({ paths, app })
  const { log, meta, settings } = core
  const guards = createGuards(core)
  const lifecycle = createLifecycle(core, ENGINES, guards)
  const dispatch = createDispatch(core, lifecycle, guards)
  const housekeeping = createHousekeeping(core, lifecycle)
  const callers = createCallers(core, dispatch)
  const wait = createWakers(core, dispatch, ENGINES)
  const discovery = createDiscovery(core, ENGINES, lifecycle, dispatch)
  const notify = async (text: string, urgent: boolean) => {
    if (settings.current().notifications) await notifyDesktop(run, text, urgent)
  }
  const reminders = startWorker(createReminders({ ...core, notify }))
  log.subscribe(({ type }) => type === 'card.open' && reminders.wake())
  const scans = startWorker(core.watcher.step)
  core.watcher.onDue(scans.wake)
  const workers = [reminders, scans, discovery.worker, startWorker(housekeeping.step)]

  const attachments = ENGINES.flatMap((engine) => engine.attach?.({ paths, app, ...dispatch, wait }) ?? [])

  const invoke = createInvoker(core, {
    app,
    callers,
    origin: () => `http://127.0.0.1:${meta.get('port')}`,
    refresh() {
      housekeeping.buryDead()
      discovery.scan()
    },
    problems: () =>
      [settings.problem(), ...housekeeping.problems(), ...workers.map(({ problem }) => problem)].filter(
        (problem) => problem !== undefined,
      ),
    end: (session) => lifecycle.stop(session, 'other'),
    switchOff() {
      writeWhole(paths.off, '')
      core.dialogs.review(0)
      log.append('daemon.off', 'Rostrum is switched off')
      setImmediate(stop)
    },
  })

  const deps = { core, log, engines: ENGINES, dispatch, callers, invoke, wait, beforeEach: housekeeping.applySettings }
  const web = createServer(listener(webRoutes({ ...deps, page: join(app, 'web') })))
  // A plugin keeps its connection between tool calls, however far apart they are.
  const socket = createServer({ keepAliveTimeout: 0 }, listener(socketRoutes(deps)))

  const onPort = (port: number) => listen(web, { host: '127.0.0.1', port })
  await onPort(Number(meta.get('port') ?? 0)).catch(() => onPort(0))
  meta.set('port', String((web.address() as AddressInfo).port))
  rmSync(paths.socket, { force: true })
  await listen(socket, { path: paths.socket })
  log.append('daemon.started', `Rostrum ${BUILD.split('+')[0]} started`)

  let stopping: Promise<void> | undefined
  function stop(): Promise<void> {
    stopping ??= (async () => {
      const closed = [web, socket].map((server) => once(server.close(), 'close'))
      for (const server of [web, socket]) server.closeAllConnections()
      for (const source of [discovery, ...attachments]) await source.close()
      await Promise.all([...closed, ...workers.map((worker) => worker.stop())])
      core.db.close()
      unlock?.()
      onStopped?.()
    })()
    return stopping
  }

  return { core, stop }
}
