import { resolve } from 'node:path'
import { expandHome } from '../../base/paths.ts'
import { toAction } from './finding.ts'
import { changeFinding, readFinding } from './guarded-files.ts'
import { Places } from './places.ts'
import type { Action, GateContext } from './types.ts'

/** The held actions of an engine's own read, search or edit tool. A read of a folder is a search through it. */
export function classifyFileAccess(path: string, mode: 'read' | 'write', context: GateContext): Action[] {
  const places = new Places(context)
  const absolute = resolve(context.cwd, expandHome(path, context.home))
  const finding =
    mode === 'read'
      ? readFinding(absolute, true, places)
      : changeFinding({ path: absolute, whole: false, removes: false, dir: context.cwd }, places)
  return finding ? [toAction(finding, context.cwd)] : []
}
