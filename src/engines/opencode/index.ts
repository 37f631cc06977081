import type { Engine } from '../engine.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { setup } from './setup.ts'

export const opencode: Engine = {
  name: 'opencode',
  title: 'OpenCode',
  capabilities: {
    adoptsOpen: 'an open window connects when it restarts',
    gate: true,
    nativeHold: 'a hold is answered on the desk',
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
  encode,
  setup,
}
