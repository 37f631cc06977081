import { dirname, join } from 'node:path'
import { namesIn } from './disk.ts'
import type { Surroundings } from './types.ts'
import { couldMatchName } from './wildcard.ts'

const MOST_MEMBERS = 200

export interface Manifest {
  dir: string
  name: string
  scripts: Map<string, string>
  workspaces: string[]
}

function manifestIn(dir: string, around: Surroundings): Manifest | undefined {
  const text = around.readFile(join(dir, 'package.json'))
  if (text === undefined) return undefined
  try {
    const { name, scripts, workspaces } = JSON.parse(text)
    const members = workspaces?.packages ?? workspaces
    return {
      dir,
      name: String(name),
      scripts: new Map(Object.entries(scripts ?? {}).map(([key, source]) => [key, String(source)])),
      workspaces: Array.isArray(members) ? members.map(String) : [],
    }
  } catch {
    return undefined
  }
}

export function nearestManifest(start: string, around: Surroundings): Manifest | undefined {
  for (let dir = start; ; dir = dirname(dir)) {
    const manifest = manifestIn(dir, around)
    if (manifest || dir === dirname(dir)) return manifest
  }
}

/** The packages of a workspace. `**` is followed one level deep. */
export function membersOf(root: Manifest, around: Surroundings): Manifest[] {
  const listed = around.readFile(join(root.dir, 'pnpm-workspace.yaml'))?.matchAll(/^[ \t]*- *["']?([^"'\s]+)/gm) ?? []
  const patterns = [...root.workspaces, ...Array.from(listed, (match) => match[1] as string)]
  const descend = (dirs: string[], step: string) =>
    dirs.flatMap((dir) => {
      const names = step.includes('*') ? namesIn(dir).filter((name) => couldMatchName(step, name)) : [step]
      return names.map((name) => join(dir, name))
    })
  return patterns
    .flatMap((path) => path.split('/').reduce(descend, [root.dir]))
    .slice(0, MOST_MEMBERS)
    .flatMap((dir) => manifestIn(dir, around) ?? [])
}
