import type { Command } from 'commander'
import { age } from '../../base/clock.ts'
import { count } from '../../base/text.ts'
import type { OutputOf } from '../../daemon/operations.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'

export const freezeLine = ({ id, words, kinds, endsAt }: OutputOf<'hold'>) =>
  `${id} "${words}" refuses ${kinds.join(', ')} ${endsAt ? `for ${age(endsAt - Date.now() + 1000)}` : 'until: rostrum hold --lift'}`

export const hold = (program: Command) =>
  program
    .command('hold')
    .description('Refuse whole kinds of action outright, until lifted. With no words, list such holds')
    .argument('[words]', 'what sessions are told, such as "no merges until I\'m back"')
    .option(
      '--kind <kind>',
      'repeat it, or use commas. By default, the kinds that the words name, or else all',
      (kinds, all: string[] = []) => [...all, ...kinds.split(/\s*,\s*/)],
    )
    .option('--for <span>', 'end by itself after, say, 45m or 2h')
    .option('--lift [id]', 'lift one, or all')
    .option('--json', 'print JSON')
    .action(async (words, { kind, for: span, lift, json }) => {
      if (lift)
        show({ json }, await call('hold.lift', { id: lift === true ? undefined : lift }), ({ lifted }) => [
          `Lifted ${count(lifted, 'hold')}.`,
        ])
      else if (words)
        show({ json }, await call('hold', { words, kinds: kind, for: span }), (made) => [freezeLine(made)])
      else
        show({ json }, await call('hold.list', {}), (list) =>
          list.length ? list.map(freezeLine) : ['No standing hold is in force.'],
        )
    })
