import type { Command } from 'commander'
import { call } from '../client.ts'
import { print } from '../output.ts'

export const handover = (program: Command) =>
  program
    .command('handover')
    .description('Pause a session, have it commit and push, verify that, and give its files to another')
    .argument('<from>')
    .argument('[to]')
    .option('--cancel', 'call a hand-over off')
    .action(async (from, to, { cancel }) => {
      await call('handover', { from, to, cancel })
      print(
        cancel
          ? 'The hand-over is called off.'
          : `${from} is paused, and told to commit and push. ${to} is woken once that is verified.`,
      )
    })
