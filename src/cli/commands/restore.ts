import { realpathSync } from 'node:fs'
import { resolve } from 'node:path'
import type { Command } from 'commander'
import { age } from '../../base/clock.ts'
import { RostrumError } from '../../base/errors.ts'
import { isInside, withTilde } from '../../base/paths.ts'
import { count, oneLine } from '../../base/text.ts'
import { call } from '../client.ts'
import { show, table } from '../output.ts'

export const restore = (program: Command) =>
  program
    .command('restore')
    .description('Bring back files that were saved before a discard')
    .argument('[id]', 'the save; by default the latest of this checkout')
    .argument('[path...]', 'only these files')
    .option('--list', 'list the saves')
    .option('--json', 'print JSON')
    .action(async (given: string | undefined, paths: string[], { list, json }) => {
      const saves = (await call('saves', {})).sort((a, b) => b.at - a.at)
      if (list)
        return show({ json }, saves, (all) =>
          all.length
            ? table(
                all.map(({ id, at, root, paths }) => [
                  id,
                  `${age(Date.now() - at)} ago`,
                  withTilde(root),
                  oneLine(paths.join(', '), 80),
                ]),
              )
            : ['Nothing is saved.'],
        )
      const id = given ?? saves.find(({ root }) => isInside(realpathSync('.'), root))?.id
      if (!id)
        throw new RostrumError(
          'missing',
          'Nothing is saved from this checkout.',
          'All saves are in: rostrum restore --list',
        )
      show(
        { json },
        await call('restore', { id, paths: paths.map((path) => resolve(path)) }),
        ({ root, paths, displaced }) => [
          `Restored ${count(paths.length, 'file')} in ${withTilde(root)}${paths.length ? `: ${paths.join(', ')}` : ''}`,
          ...(displaced ? [`What was in the way is saved too: rostrum restore ${displaced}`] : []),
        ],
      )
    })
