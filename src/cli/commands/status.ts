import type { Command } from 'commander'
import { count } from '../../base/text.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'
import { sessionLines } from '../views.ts'

export const status = (program: Command) =>
  program
    .command('status')
    .description('Show the board')
    .option('--json', 'print JSON')
    .action(async (options) =>
      show(options, await call('status', {}), ({ daemon, sessions, cards, problems }) => [
        ...(sessions.length ? sessionLines(sessions) : ['No session is open. Start an agent, and it appears here.']),
        '',
        ...problems,
        `${count(cards, 'card')} waiting. The desk is at ${daemon.url.split('#')[0]} (rostrum open).`,
      ]),
    )
