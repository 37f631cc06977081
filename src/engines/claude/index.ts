import type { Engine } from '../engine.ts'
import { decode } from './decode.ts'
import { discover, ring } from './discover.ts'
import { encode } from './encode.ts'
import { setup } from './setup.ts'
import { followPrompt, history } from './transcript.ts'

export const claude: Engine = {
  name: 'claude',
  title: 'Claude Code',
  capabilities: {
    adoptsOpen: true,
    gate: true,
    nativeHold: true,
    collisions: true,
    midTurn: true,
    wake: true,
    proseCards: true,
    questionCards: true,
    answersQuestions: true,
    permissionCards: true,
    answersPermissions: true,
    skills: true,
    deskSession: true,
  },
  decode,
  ring,
  encode,
  follow: followPrompt,
  discover,
  history,
  setup,
}
