import { join } from 'node:path'
import { isInside, pathsIn } from '../../base/paths.ts'
import { checkoutAt } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { linkPath, type Places, relation, withRealPath } from './places.ts'

export const refusal = (summary: string, target: string, why: string): Finding => ({
  kind: 'rostrum',
  summary,
  target,
  why,
})

export const REMOVES_HOOKS = "Only the owner may remove or disable Rostrum's hooks."

/** Worktrees that Rostrum makes for sessions may lie in its folder, and are theirs to edit. */
function isRostrumState(path: string, places: Places): boolean {
  const home = places.rostrumHome()
  if (!/^(same|inside)$/.test(relation(path, home) ?? '') || (path.includes('/**/') && !isInside(path, home)))
    return false
  const root = checkoutAt(path)?.root
  return !root || root === home || !isInside(root, home)
}

/** `whole` is a read of everything under the path. The path may be a pattern. */
export function readFinding(written: string, whole: boolean, places: Places): Finding | undefined {
  const { home, token } = pathsIn(places.rostrumHome())
  const isToken = (path: string) =>
    isRostrumState(path, places) && (relation(path, token) === 'same' || (whole && relation(path, home) === 'same'))
  const path = withRealPath(written).find(isToken)
  if (!path) return undefined
  return {
    ...refusal("read the owner's token", path, 'The token lets its holder answer for the owner.'),
    paths: [path],
  }
}

export interface Change {
  /** An absolute path, or a pattern. */
  path: string
  /** It takes away or replaces everything under the path. */
  whole: boolean
  removes: boolean
  dir: string | undefined
}

/** A change of Rostrum's own state, or of settings that every session on the machine shares. */
export function changeFinding({ path: written, whole, removes, dir }: Change, places: Places): Finding | undefined {
  const paths = removes && !whole ? [linkPath(written)] : withRealPath(written)
  const [path = written] = paths
  const touches = (guarded: string) =>
    paths.some((each) => {
      const found = relation(each, guarded)
      return found === 'above' ? whole : found !== undefined && (!each.includes('/**/') || found === 'inside')
    })
  const summary = `${removes ? 'remove' : 'change'} ${path}`
  if (paths.some((each) => isRostrumState(each, places))) {
    return { ...refusal(summary, path, "Only Rostrum's daemon writes its state."), paths: [path] }
  }
  const isEngines = places.engineSettings().some(touches)
  if (isEngines && paths.some((each) => /rostrum/i.test(each.replace(join(places.home(), '/'), '')))) {
    return { ...refusal(summary, path, REMOVES_HOOKS), paths: [path] }
  }
  if (!isEngines && !places.gitSettings().some(touches) && !places.sharedPaths(dir).some(touches)) return undefined
  return { kind: 'shared-state', summary, target: path, paths: [path], why: 'Every session on this machine uses it.' }
}
