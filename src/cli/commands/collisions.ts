import type { Command } from 'commander'
import { withTilde } from '../../base/paths.ts'
import type { OutputOf } from '../../daemon/operations.ts'
import { call } from '../client.ts'
import { indent, paint, show } from '../output.ts'

type Picture = OutputOf<'collisions'>

const SCAN_PATIENCE_MS = 120_000

function collisionLines({ collisions, maps, problems }: Picture): string[] {
  const found = collisions.flatMap(({ kind, sides, paths, advice }) => [
    `${paint('bold', kind)}  ${sides.join(' and ')}`,
    ...[...paths.slice(0, 10), ...(paths.length > 10 ? [`… ${paths.length - 10} more`] : []), advice]
      .filter(Boolean)
      .map((line) => indent(line)),
  ])
  const orders = collisions.length
    ? maps.map(
        ({ repository, order }) =>
          `Landing order in ${repository}: ${order.map(({ session }) => session).join(', then ')}`,
      )
    : []
  return [
    ...(found.length ? found : [problems.length ? 'No collision in what could be compared.' : 'No collision.']),
    ...orders,
    ...problems,
  ]
}

const setLines = (sets: Picture['workingSets']) =>
  sets.flatMap(({ session, worktrees, ...rest }) => {
    const fields = (lists: Record<string, (string | number)[]>, by: string) =>
      Object.entries(lists).flatMap(([name, list]) => (list.length ? `${by}${name}: ${list.join(', ')}` : []))
    return [
      paint('bold', session),
      ...worktrees.flatMap(({ root, branch, pullRequest, claimed, probable, committed }) => [
        `  ${withTilde(root)} on ${branch ?? 'a detached head'} ${pullRequest ?? ''}`.trimEnd(),
        ...fields({ claimed, probable, committed }, '    '),
      ]),
      ...fields(rest, '  '),
    ]
  })

export const collisions = (program: Command) =>
  program
    .command('collisions')
    .description('Bring the scan up to date, and list the work that will hurt other work')
    .option('--sets', "list each session's working set instead")
    .option('--json', 'print JSON')
    .action(async ({ sets, json }) => {
      const picture = await call('collisions', {}, SCAN_PATIENCE_MS)
      if (sets) show({ json }, picture.workingSets, setLines)
      else if (json) show({ json }, picture.collisions, () => [])
      else show({}, picture, collisionLines)
    })
