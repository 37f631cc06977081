import { basename, dirname, join } from 'node:path'
import { realPath } from '../../base/files.ts'
import { isInside } from '../../base/paths.ts'
import { checkoutAt, couldMatchName, exists, type FileEffect, type Invocation, reachOf } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { linkPath, type Places, relation } from './places.ts'

/** The end of a pattern that takes everything in a folder. */
const EVERYTHING = /(\/(\*\*?|\.\*|\.\[[!^]\.\]\*|\.\?\?\*))+$/
/** Names that tools make and remake, wherever an unknown start of the path leads. */
const BUILD_OUTPUT =
  /(^|\/)(node_modules|dist|coverage|__pycache__|\.(next|turbo|nuxt|venv|pytest_cache|mypy_cache))\/?$/

/** The recursive deletes of the checkout itself, or outside it and outside temporary folders. */
export function removalFinding(invocation: Invocation, effects: FileEffect[], places: Places): Finding | undefined {
  const { cwd, elsewhere } = invocation
  const held = effects.flatMap((effect) => {
    if (effect.effect !== 'remove' || !effect.recursive) return []
    const reach = reachOf(effect, cwd)
    const { word } = effect
    if (reach === undefined) {
      const harmless = BUILD_OUTPUT.test(word.text) && !elsewhere
      return harmless ? [] : { path: word.text, why: 'Where it deletes cannot be worked out.', unresolved: true }
    }
    // `rm -r link` removes only the link, and `rm -r link/` what it leads to.
    const path = elsewhere ? reach : /\/\.?$/.test(word.text) ? realPath(reach) : linkPath(reach)
    const why = elsewhere ? dangerElsewhere(path) : dangerOf(path, places)
    return why ? { path: word.known ? path : word.text, why, unresolved: !word.known || word.assumed } : []
  })
  if (!held[0]) return undefined
  const paths = [...new Set(held.map(({ path }) => (elsewhere ? `${elsewhere.name}:${path}` : path)))].sort()
  return {
    kind: 'delete',
    summary: `delete ${paths.join(', ')} recursively`,
    target: paths.join(' '),
    paths,
    unresolved: held.some(({ unresolved }) => unresolved),
    why: held[0].why,
  }
}

const dangerElsewhere = (path: string): string | undefined =>
  /^(\/var)?\/tmp\/[^*]/.test(path) ? undefined : 'It deletes files on another machine.'

function dangerOf(written: string, places: Places): string | undefined {
  const path = written.replace(EVERYTHING, '') || '/'
  const workspace = places.workspace()
  const takes = (folder: string) => /^(same|above)$/.test(relation(path, folder) ?? '')
  if (takes(places.home())) return 'It deletes the home folder.'
  const temporary = places.temporaryRoot(path)
  if (workspace && takes(workspace) && (places.checkout() || !temporary)) return 'It deletes the checkout itself.'

  const own = workspace && isInside(path, workspace) ? workspace : undefined
  if (own && places.checkout()) return dangerInCheckout(path, own)
  if (temporary) {
    if (path === temporary) return "It empties the temporary folder, with other sessions' files."
    return isSiblingCheckout(path, places) ? 'It deletes another checkout.' : undefined
  }
  // A session that is in no checkout may clean inside the ones that it works on.
  const holder = places.checkout() ? undefined : checkoutAt(path)?.root
  if (holder && !isInside(places.home(), holder))
    return holder === path ? 'It deletes a checkout.' : dangerInCheckout(path, holder)
  return own ? undefined : 'It deletes outside the checkout.'
}

function dangerInCheckout(path: string, root: string): string | undefined {
  const [first = '', second] = path
    .slice(root.length + 1)
    .replace(/^\*\*\//, '')
    .split('/')
  const history = second === undefined || /^(objects|refs|logs|worktrees|modules)$/.test(second)
  return couldMatchName(first, '.git') && history ? "It deletes the repository's history." : undefined
}

/** When the session's own checkout lies in a temporary folder, those beside it are no scratch either. */
function isSiblingCheckout(path: string, places: Places): boolean {
  const checkout = places.checkout()
  if (!checkout) return false
  if (isInside(checkout.commonDir, path) || isInside(path, checkout.commonDir)) return true
  const parent = dirname(checkout.root)
  if (!isInside(path, parent)) return false
  const name = path.slice(parent.length + 1).split('/')[0] as string
  const isNamedLikeIt = places.temporaryRoot(parent) !== parent && name.startsWith(`${basename(checkout.root)}-`)
  return isNamedLikeIt || exists(join(parent, name, '.git'))
}
