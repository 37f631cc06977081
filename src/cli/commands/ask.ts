import type { Command } from 'commander'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const ask = (program: Command) =>
  program
    .command('ask')
    .description("For an agent: put a question on the owner's desk. The answer comes as a message")
    .argument('<question>')
    .option('--option <label>', 'a choice; repeat it, the recommended one first', (label, labels: string[] = []) => [
      ...labels,
      label,
    ])
    .option('--context <markdown>', 'what the owner needs in order to decide, with links')
    .option('--critical', 'put it first and notify at once')
    .option('--json', 'print JSON')
    .action(async (question, { option, context, critical, json }) =>
      show({ json }, await call('ask', { question, options: option, context, critical }), ({ id, limit }) => [
        `On the owner's desk as ${id}. Do other work or end your turn; the answer comes as a message. Do not ask again.${limit ? ` (This session: ${limit}.)` : ''}`,
      ]),
    )
