import type { Command } from 'commander'
import { call } from '../client.ts'
import { paint, show } from '../output.ts'

const localTime = (at: number) =>
  new Date(at - new Date(at).getTimezoneOffset() * 60_000).toISOString().slice(5, 19).replace('T', ' ')

export const log = (program: Command) =>
  program
    .command('log')
    .description('Show what happened')
    .option('-n, --limit <count>', 'how many events', Number, 50)
    .option('--json', 'print JSON')
    .action(async ({ limit, json }) =>
      show({ json }, await call('log', { limit }), (events) =>
        events.map(({ at, text }) => `${paint('dim', localTime(at))}  ${text}`),
      ),
    )
