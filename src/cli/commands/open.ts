import type { Command } from 'commander'
import { createClient } from '../client.ts'
import { print } from '../output.ts'

export const open = (program: Command) =>
  program
    .command('open')
    .description('Open the web desk, and print its address')
    .action(async () => {
      const client = createClient()
      await (await import('../browser.ts')).openDesk(client)
      print((await client.call('status', {})).daemon.url)
    })
