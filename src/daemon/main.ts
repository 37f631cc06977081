import { existsSync } from 'node:fs'
import { messageOf, RostrumError } from '../base/errors.ts'
import { pathsIn } from '../base/paths.ts'
import { redact } from '../base/redact.ts'
import { startDaemon } from './daemon.ts'

const paths = pathsIn()
const complain = (error: unknown) =>
  console.error(new Date().toISOString(), redact(String((error as Error)?.stack ?? error)))

process.title = 'rostrum-daemon'
process.umask(0o077)
// State lives in the database, where a failed transaction has left nothing behind, so it is safe to go on.
process.on('uncaughtException', complain)

if (!existsSync(paths.off))
  startDaemon({ paths, app: import.meta.dirname, onStopped: () => process.exit() }).then(
    (daemon) => {
      for (const signal of ['SIGTERM', 'SIGINT']) if (daemon) process.on(signal, daemon.stop)
    },
    (error) => {
      console.error(messageOf(error), (error instanceof RostrumError && error.hint) || '')
      process.exit(1)
    },
  )
