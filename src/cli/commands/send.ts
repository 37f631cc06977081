import type { Command } from 'commander'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const send = (program: Command) =>
  program
    .command('send')
    .description("Send the owner's or the conductor's message")
    .argument('<name>', 'a session, or all')
    .argument('<text...>')
    .allowUnknownOption()
    .option('--json', 'print JSON')
    .action(async (to, words: string[], options) =>
      show(options, await call('send', { to, text: words.join(' ') }), (sent) =>
        sent.map(({ session, limit }) => `Queued for ${session}${limit ? ` (${limit})` : ''}.`),
      ),
    )
