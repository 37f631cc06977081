import { pathsIn, withTilde } from '../base/paths.ts'
import type { Capabilities } from './engine.ts'
import { textAt } from './lenient.ts'

/** What holds for an engine that hooks alone reach: nothing can start its turn or answer its dialogs. */

export const NEXT_TURN = 'mail lands on its next turn'
const IN_WINDOW = 'a dialog is answered in its window'

export const hooksOnly = (toConnect: string): Capabilities => ({
  adoptsOpen: toConnect,
  gate: true,
  nativeHold: 'a held call is refused, and tried again after the go',
  collisions: true,
  midTurn: true,
  wake: NEXT_TURN,
  proseCards: true,
  questionCards: true,
  answersQuestions: IN_WINDOW,
  permissionCards: true,
  answersPermissions: IN_WINDOW,
  skills: true,
  deskSession: 'a decision desk is not woken by new cards',
})

/** A hook cannot add to the PATH of the engine's shell. */
export const whereRostrumIs = (): string =>
  `If \`rostrum\` is not on your PATH, run it as \`${withTilde(pathsIn().launcher)}\`. Nothing can wake you once your turn has ended, so for an answer that you need now, use your question tool.`

/** What a call of an editing tool takes out and puts in. */
export const changeIn = (input: Record<string, unknown>) => ({
  before: textAt(input, 'old_string'),
  after: textAt(input, 'new_string', 'content') ?? '',
})
