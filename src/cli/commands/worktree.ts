import type { Command } from 'commander'
import { show } from '../output.ts'

export const worktree = (program: Command) =>
  program
    .command('worktree')
    .description('Give a session a worktree of its own, and move its changes there')
    .argument('[path]', 'by default, beside the checkout')
    .option('--branch <name>', "a branch to make or to check out; by default the session's name")
    .option('--session <name>', 'for the owner: which session')
    .option('--json', 'print JSON')
    .action(async (path, { json, ...options }) =>
      show(
        { json },
        await (await import('../worktree.ts')).moveToWorktree(path, options),
        ({ path, branch, moved, copied }) => [
          `Work only in ${path} from now on, on the branch ${branch}.`,
          ...(moved.length ? [`Moved there: ${moved.join(', ')}`] : []),
          ...(copied.length ? [`Copied there, as they may not be yours alone: ${copied.join(', ')}`] : []),
        ],
      ),
    )
