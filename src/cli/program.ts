import { Command } from 'commander'
import { BUILD } from '../base/build.ts'
import { answer } from './commands/answer.ts'
import { ask } from './commands/ask.ts'
import { cards } from './commands/cards.ts'
import { collisions } from './commands/collisions.ts'
import { demo } from './commands/demo.ts'
import { desk } from './commands/desk.ts'
import { doctor } from './commands/doctor.ts'
import { drop } from './commands/drop.ts'
import { explain } from './commands/explain.ts'
import { handover } from './commands/handover.ts'
import { hold } from './commands/hold.ts'
import { hook } from './commands/hook.ts'
import { link } from './commands/link.ts'
import { log } from './commands/log.ts'
import { mcp } from './commands/mcp.ts'
import { off, uninstall } from './commands/off.ts'
import { open } from './commands/open.ts'
import { release } from './commands/release.ts'
import { restore } from './commands/restore.ts'
import { rules } from './commands/rules.ts'
import { send } from './commands/send.ts'
import { status } from './commands/status.ts'
import { up } from './commands/up.ts'
import { worktree } from './commands/worktree.ts'

const GROUPS = {
  'Set-up:': [up, off, uninstall, doctor, demo],
  'The desk:': [open, desk, status, cards, answer, drop, send, log],
  'The gate:': [hold, rules],
  'Collisions:': [collisions, release, restore, worktree, handover],
  'For agents:': [ask, link, mcp],
  'Other:': [explain, hook],
}

export function createProgram(): Command {
  const program = new Command('rostrum')
    .description('One desk for a person who runs many coding-agent sessions at once')
    .version(BUILD.split('+')[0] as string)
    .enablePositionalOptions()
    .exitOverride()
  for (const [heading, commands] of Object.entries(GROUPS)) {
    program.commandsGroup(heading)
    for (const add of commands) add(program)
  }
  return program
}
