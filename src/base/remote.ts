import { resolve } from 'node:path'
import { gitText } from './git.ts'

/**
 * The remote's own word for the commit of a ref: '' if it has none, undefined if it cannot be asked. It is asked from
 * outside the repository, whose config may name programs.
 */
export async function remoteTip(root: string, remote: string, ref: string): Promise<string | undefined> {
  const url = (await gitText(root, ['remote', 'get-url', '--push', '--', remote])) ?? remote
  const address = url.includes(':') ? url : resolve(root, url)
  const listing = await gitText('/', ['-c', 'protocol.ext.allow=never', 'ls-remote', '--', address, ref, `${ref}^{}`], {
    timeoutMs: 10_000,
  })
  return listing?.split('\n').at(-1)?.split('\t')[0]
}
