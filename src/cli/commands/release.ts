import { resolve } from 'node:path'
import type { Command } from 'commander'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const release = (program: Command) =>
  program
    .command('release')
    .description("Let go of claimed files. The owner may release any session's")
    .argument('[path...]', "files or folders; by default all of the session's")
    .option('--session <name>', 'for the owner: whose claims')
    .option('--json', 'print JSON')
    .action(async (paths: string[], { session, json }) =>
      show({ json }, await call('release', { session, paths: paths.map((path) => resolve(path)) }), (released) => [
        `Released: ${released.join(', ')}`,
      ]),
    )
