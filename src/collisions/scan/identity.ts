import { existsSync, realpathSync } from 'node:fs'
import { dirname, resolve } from 'node:path'
import { type Checkout, findCheckout } from '../../base/git.ts'
import { type GitConfig, subsections } from './config.ts'

/** The remote that stands for the repository. */
export function mainRemote(config: GitConfig): string | undefined {
  const remotes = subsections(config, 'remote', 'url')
  return remotes.has('origin') ? 'origin' : remotes.keys().next().value
}

/** The same for all worktrees of all clones of one remote. It never holds a URL's credentials. */
export function repositoryId({ commonDir }: Checkout, config: GitConfig): string {
  const written = config.get(`remote.${mainRemote(config)}.url`)
  if (!written) return realpathSync(commonDir)
  const url = expandAlias(written, config)
  const [, host, path] =
    /^(?!file:)[a-z][\w+.-]*:\/\/(?:[^/]*@)?(\[.*?\]|[^/:]+)(?::\d*)?(.*)/i.exec(url) ??
    /^(?!file:)(?:[^/]*@)?([^/:]+):(.*)/.exec(url) ??
    []
  if (host === undefined || path === undefined)
    return localId(resolve(dirname(commonDir), url.replace(/^file:\/\//, '')))
  return `${host.replace(/^(www|ssh|altssh)\./i, '')}/${path.replace(/^\/+|(\.git)?\/*$/g, '')}`.toLowerCase()
}

function expandAlias(url: string, config: GitConfig): string {
  const [longest] = [...subsections(config, 'url', 'insteadof')]
    .filter(([, alias]) => url.startsWith(alias))
    .sort((a, b) => b[1].length - a[1].length)
  return longest ? longest[0] + url.slice(longest[1].length) : url
}

function localId(path: string): string {
  const found = [path, `${path}.git`].find(existsSync)
  if (!found) return path
  const checkout = findCheckout(found)
  return realpathSync(checkout?.root === found ? checkout.commonDir : found)
}
