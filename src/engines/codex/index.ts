import type { Engine } from '../engine.ts'
import { attach } from './attach.ts'
import { decode } from './decode.ts'
import { encode } from './encode.ts'
import { history } from './rollout.ts'
import { setup } from './setup.ts'

export const codex: Engine = {
  name: 'codex',
  title: 'Codex',
  capabilities: {
    adoptsOpen: true,
    gate: true,
    nativeHold: 'a held call is refused, and runs again after the go',
    collisions: true,
    midTurn: true,
    wake: true,
    proseCards: true,
    questionCards: true,
    answersQuestions: true,
    permissionCards: true,
    answersPermissions: true,
    skills: true,
    deskSession: 'use the web desk or the terminal desk',
  },
  howToReport: [
    'Your sandbox hides the desk from the `rostrum` command: use the tools mcp__rostrum__report, __ask, __inbox and __join instead.',
    'After a go, run an action that needs the network with escalated permissions at once: a try in the sandbox may use the go up.',
    'Run each command with exec_command; never type one into an open shell with write_stdin.',
  ].join(' '),
  decode,
  encode,
  history,
  attach,
  setup,
}
