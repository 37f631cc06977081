import { gitOutput } from './private-git.ts'

export interface Stash {
  commit: string
  message: string
  /** Undefined when it was made on a detached head. */
  branch?: string
}

/** The list that all worktrees of a clone share. Entry `n` is `stash@{n}`. */
export async function listStashes(root: string): Promise<Stash[]> {
  const listing = await gitOutput(root, ['stash', 'list', '--no-show-signature', '-z', '--format=%H %gs'])
  return [...listing.matchAll(/([0-9a-f]+) (?:(?:WIP on|On) (?:\(no branch\)|([^:\0]+)): )?([^\0]*)\0/g)].map(
    ([, commit = '', branch, message = '']) => ({ commit, message, branch }),
  )
}
