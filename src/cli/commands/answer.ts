import type { Command } from 'commander'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const answer = (program: Command) =>
  program
    .command('answer')
    .description('Answer a card')
    .argument('<id>', 'the card; its number is enough')
    .argument('[choice...]', "an option's id or label; several for a multi-select card")
    .option('--text <text>', 'your own words')
    .option('--json', 'print JSON')
    .action(async (id, choices, { text, json }) =>
      show({ json }, await call('answer', { id, choices, text }), (card) => [
        `${card.id} answered: ${card.answer}${card.limit ? ` (${card.session}: ${card.limit})` : ''}`,
      ]),
    )
