import type { Command } from 'commander'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const drop = (program: Command) =>
  program
    .command('drop')
    .description('Close a card unanswered. A dialog stays open in its window')
    .argument('<id>', 'the card; its number is enough')
    .option('--note <text>', 'why')
    .option('--json', 'print JSON')
    .action(async (id, { note, json }) =>
      show({ json }, await call('drop', { id, note }), (card) => [`${card.id} ${card.reason}`]),
    )
