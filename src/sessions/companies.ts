import { dirname } from 'node:path'
import { realPath } from '../base/files.ts'
import { findCheckout } from '../base/git.ts'
import { expandHome, isInside } from '../base/paths.ts'
import type { Settings } from '../settings/schema.ts'

/** The company with the deepest path that holds `folder`, or else the repository that `folder` is a worktree of. */
export function companyOf(folder: string, settings: Settings): string {
  const roots = Object.entries(settings.companies)
    .flatMap(([slug, { paths }]) => paths.map((path) => ({ slug, path: realPath(expandHome(path)) })))
    .sort((a, b) => b.path.length - a.path.length)
  if (!roots.length || !folder) return settings.company
  const holding = (path: string) => roots.find((root) => isInside(realPath(path), root.path))?.slug
  const checkout = findCheckout(folder)
  return holding(folder) ?? (checkout && holding(dirname(checkout.commonDir))) ?? settings.company
}
