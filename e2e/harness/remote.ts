import { join } from 'node:path'
import { gitIn } from '../../src/testing/scratch.ts'

/** Gives the world's repository a bare remote and one commit for it. Returns a test of whether that commit has landed. */
export function commitToPush({ repo }) {
  const remote = join(repo, '.git/origin.git')
  gitIn(repo, 'clone', '-q', '--bare', '.', remote)
  gitIn(repo, 'remote', 'add', 'origin', remote)
  gitIn(repo, 'commit', '-q', '--allow-empty', '-m', 'Ship it')
  return () => gitIn(remote, 'rev-parse', 'main') === gitIn(repo, 'rev-parse', 'main')
}
