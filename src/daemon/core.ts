import type { Clock } from '../base/clock.ts'
import { orAfter } from '../base/deadline.ts'
import type { Paths } from '../base/paths.ts'
import { createAsks } from '../cards/asks.ts'
import { createClaims } from '../cards/claims.ts'
import { createDialogs } from '../cards/dialogs.ts'
import { createQueue } from '../cards/queue.ts'
import { relayByMail } from '../cards/relay.ts'
import { createRules } from '../cards/rules.ts'
import { createFileClaims } from '../collisions/claims.ts'
import { createCommands } from '../collisions/commands.ts'
import { createExaminer } from '../collisions/examine.ts'
import { createCollisionGuard } from '../collisions/guard.ts'
import { createHandovers } from '../collisions/handovers.ts'
import { createNotices } from '../collisions/notices.ts'
import { createPicture } from '../collisions/picture.ts'
import { createPorts } from '../collisions/ports.ts'
import { createPresence } from '../collisions/presence.ts'
import { createRescue } from '../collisions/rescue.ts'
import { createScanner } from '../collisions/scan/index.ts'
import { createStashOwners } from '../collisions/stash-owners.ts'
import { createTracker } from '../collisions/tracker.ts'
import { createWaits } from '../collisions/waits.ts'
import { createWatcher } from '../collisions/watcher.ts'
import { createFreezes } from '../gate/freezes.ts'
import { createGate } from '../gate/gate.ts'
import { createGrants } from '../gate/grants.ts'
import { createHolds } from '../gate/holds.ts'
import { createUnseenPushes } from '../gate/unseen-pushes.ts'
import { createBoard } from '../sessions/board.ts'
import { createLinks } from '../sessions/links.ts'
import { createMailbox } from '../sessions/mailbox.ts'
import { createRegistry } from '../sessions/registry.ts'
import { createReports } from '../sessions/reports.ts'
import { openSettings } from '../settings/file.ts'
import { openDatabase } from '../store/database.ts'
import { createLog } from '../store/log.ts'
import { createMeta } from '../store/meta.ts'
import { processOwners } from './process-owners.ts'

/** A merge's card waits this long for a fresh scan, and then goes by the last. */
const SCAN_PATIENCE_MS = 800

export type Core = ReturnType<typeof createCore>

/** Every feature, on one database. Each is given those before it, and takes the few that it needs. */
export function createCore(paths: Paths, clock: Clock) {
  const db = openDatabase(paths.database)
  return growing({ paths, clock, db, settings: openSettings(paths), meta: createMeta(db), log: createLog(db, clock) })
    .add('registry', createRegistry)
    .add('mailbox', createMailbox)
    .add('links', createLinks)
    .add('reports', createReports)
    .add('board', createBoard)
    .add('queue', createQueue)
    .add('relay', relayByMail)
    .add('asks', createAsks)
    .add('dialogs', createDialogs)
    .add('claims', createClaims)
    .add('rules', createRules)
    .add('sessionOfProcess', processOwners)
    .add('scanner', () => createScanner({ storeDir: paths.collisions, now: clock }))
    .add('fileClaims', createFileClaims)
    .add('commands', createCommands)
    .add('presence', createPresence)
    .add('stashOwners', createStashOwners)
    .add('waits', createWaits)
    .add('notices', createNotices)
    .add('watcher', createWatcher)
    .add('ports', createPorts)
    .add('handovers', createHandovers)
    .add('tracker', createTracker)
    .add('picture', createPicture)
    .add('examine', createExaminer)
    .add('rescue', createRescue)
    .add('collisionGuard', createCollisionGuard)
    .add('grants', createGrants)
    .add('holds', createHolds)
    .add('freezes', createFreezes)
    .add('gate', (parts) =>
      createGate({
        ...parts,
        dirtyPaths: parts.scanner.status,
        rescan: () => orAfter(SCAN_PATIENCE_MS, parts.watcher.refresh(true)).catch(() => {}),
        collisionsOf: parts.picture.warningsFor,
      }),
    )
    .add('unseenPushes', createUnseenPushes).parts
}

interface Growing<Parts> {
  parts: Parts
  add<Name extends string, Part>(name: Name, create: (parts: Parts) => Part): Growing<Parts & Record<Name, Part>>
}

const growing = <Parts>(parts: Parts): Growing<Parts> => ({
  parts,
  add: (name, create) => growing({ ...parts, [name]: create(parts) } as never),
})
