import type { Engine } from '../engine.ts'
import { hooksOnly, whereRostrumIs } from '../hooks-only.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { follow } from './follow.ts'
import { sessionOfShell } from './processes.ts'
import { setup } from './setup.ts'

export const gemini: Engine = {
  name: 'gemini',
  title: 'Gemini CLI',
  capabilities: hooksOnly('an open window is not seen until it restarts'),
  get howToReport() {
    return whereRostrumIs()
  },
  decode,
  encode,
  follow,
  sessionOfShell: (_, pid, paths) => (pid ? sessionOfShell(pid, paths) : undefined),
  setup,
}
