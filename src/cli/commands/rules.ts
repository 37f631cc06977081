import type { Command } from 'commander'
import { age } from '../../base/clock.ts'
import { call } from '../client.ts'
import { show, table } from '../output.ts'

const CHANGES = {
  disable: 'Keep a rule, but stop it answering',
  enable: 'Let a disabled rule answer again',
  remove: 'Remove a rule',
} as const

export function rules(program: Command): void {
  const rules = program
    .command('rules')
    .description('List, disable and remove standing rules. Make one with: answer --always')
  rules
    .command('list', { isDefault: true })
    .description('List the rules in force')
    .option('--json', 'print JSON')
    .action(async (options) =>
      show(options, await call('rules', {}), (list) =>
        list.length
          ? table(
              list.map(({ id, disabled, expiresAt, text }) => [
                id,
                disabled ? 'disabled' : `${age(expiresAt - Date.now())} left`,
                text,
              ]),
            )
          : ['No rule is in force.'],
      ),
    )
  for (const change of Object.keys(CHANGES) as (keyof typeof CHANGES)[])
    rules
      .command(change)
      .description(CHANGES[change])
      .argument('<id>')
      .action(async (id) => show({}, await call('rules.change', { id, change }), () => [`${id} is ${change}d.`]))
}
