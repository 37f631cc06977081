import type { Engine } from '../engine.ts'
import { decode } from './decode.ts'
import { discover } from './discover.ts'
import { encode } from './encode.ts'
import { setup } from './setup.ts'
import { followPrompt, history } from './transcript.ts'

export const claude: Engine = {
  name: 'claude',
  title: 'Claude Code',
  decode,
  encode,
  follow: followPrompt,
  discover,
  history,
  setup,
}
