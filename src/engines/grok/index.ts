import type { Engine } from '../engine.ts'
import { hooksOnly, whereRostrumIs } from '../hooks-only.ts'
import { history } from './conversation.ts'
import { decode, follow } from './decode.ts'
import { discover } from './discover.ts'
import { encode } from './encode.ts'
import { parentOf } from './memory.ts'
import { recognise } from './recognise.ts'
import { setup } from './setup.ts'

export const grok: Engine = {
  name: 'grok',
  title: 'Grok Build',
  capabilities: hooksOnly('an open window is listed, and guarded once it restarts or reloads its hooks'),
  get howToReport() {
    return whereRostrumIs()
  },
  decode,
  recognise,
  encode,
  follow,
  sessionOfShell: ({ id }) => id && parentOf(id),
  discover,
  history,
  setup,
}
