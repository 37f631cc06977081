import type { Command } from 'commander'
import { count } from '../../base/text.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'
import { sessionLines } from '../views.ts'
import { freezeLine } from './hold.ts'

export const status = (program: Command) =>
  program
    .command('status')
    .description('Show the board')
    .option('--json', 'print JSON')
    .action(async (options) =>
      show(options, await call('status', {}), ({ daemon, sessions, cards, holds, problems }) => [
        ...(sessions.length ? sessionLines(sessions) : ['No session is open. Start an agent, and it appears here.']),
        '',
        ...holds.map(freezeLine),
        ...problems,
        `${count(cards, 'card')} waiting. The desk is at ${daemon.url.split('#')[0]} (rostrum open).`,
      ]),
    )
