import type { Command } from 'commander'
import { count } from '../../base/text.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'
import { cardLines } from '../views.ts'

export function cards(program: Command): void {
  const cards = program
    .command('cards')
    .description('List the open cards, critical first, then oldest')
    .enablePositionalOptions()
    .option('--all', 'also the latest 1,000 that are closed')
    .option('--full', 'with the whole of their context')
    .option('--json', 'print JSON')
    .action(async ({ all, full, json }) =>
      show({ json }, await call('cards', { all }), (list) =>
        list.length
          ? list.flatMap((card) => [...cardLines(card, full ? Infinity : 8), '']).slice(0, -1)
          : ['No card is waiting.'],
      ),
    )

  cards
    .command('claim')
    .description("For a decision-desk session: take up to four cards to ask in this session's picker")
    .option('--tray <tray>', 'merges (holds), asks (questions), general (the rest) or all')
    .option('--json', 'print JSON')
    .action(async ({ tray, json }) => {
      const ids = await call('cards.claim', { tray })
      if (!ids.length) process.exitCode = 3
      const next = 'Now open your question picker with a placeholder question. Rostrum fills it in and reads the picks.'
      show({ json }, ids, () => [
        ids.length ? `Claimed ${count(ids.length, 'card')}. ${next}` : 'No card is left. End your turn.',
      ])
    })

  cards
    .command('release')
    .description('For a decision-desk session: give up its claims and its seat')
    .action(async () => show({}, await call('cards.release', {}), () => ['This session is no decision desk now.']))
}
