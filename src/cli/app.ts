import { cpSync, existsSync, mkdirSync, readdirSync, renameSync, rmSync } from 'node:fs'
import { createRequire } from 'node:module'
import { dirname, join } from 'node:path'
import { BUILD, isNewer } from '../base/build.ts'
import { writeWhole } from '../base/files.ts'
import type { Paths } from '../base/paths.ts'
import { shellWord } from '../base/text.ts'

/** The build before the newest stays, for processes that are still running it. */
const BUILDS_KEPT = 2

/** Node 20 needs the SQLite package, the one library that cannot be bundled. */
function copyDriver(to: string): void {
  let from = import.meta.filename
  for (const name of ['@photostructure/sqlite', 'node-gyp-build']) {
    const root = createRequire(from)
      .resolve.paths(name)
      ?.map((folder) => join(folder, name))
      .find(existsSync)
    if (!root) throw new Error(`The package ${name} is missing. Install Rostrum again.`)
    const unwanted = new RegExp(`^/(src|node_modules|prebuilds/(?!${process.platform}-))`)
    cpSync(root, join(to, 'node_modules', name), {
      recursive: true,
      dereference: true,
      filter: (path) => !unwanted.test(path.slice(root.length)),
    })
    from = join(root, 'package.json')
  }
}

/** Tries the Node that installed it, then the one on PATH, then its neighbours in a version manager's folder. */
function launcherFor(paths: Paths, app: string): string {
  const [, before, after] = /^(.*\/)v?\d+\.\d+\.\d+[^/]*(\/.*)$/.exec(process.execPath) ?? []
  const neighbours = before && after ? ` ${shellWord(before)}*${shellWord(after)}` : ''
  return `#!/bin/sh
[ -n "$ROSTRUM_HOME" ] || export ROSTRUM_HOME=${shellWord(paths.home)}
cli=${shellWord(join(app, 'cli.cjs'))}
[ -x ${shellWord(process.execPath)} ] && exec ${shellWord(process.execPath)} "$cli" "$@"
for node in node${neighbours}; do
  "$node" -e 'process.getBuiltinModule("os")' 2>/dev/null && exec "$node" "$cli" "$@"
done
echo 'rostrum: Node 20.19 or later is needed, and none is on PATH.' >&2
exit 1
`
}

/**
 * Copies this build into Rostrum's own folder and points the launcher at the newest build there. Hooks run that copy,
 * so they outlive a moved checkout, an upgrade and a removed Node version. Returns its folder.
 */
export function installApp(paths: Paths): string {
  mkdirSync(paths.apps, { recursive: true, mode: 0o700 })
  const own = join(paths.apps, BUILD)
  if (!existsSync(own)) {
    const partial = join(paths.apps, `.${process.pid}`)
    cpSync(dirname(import.meta.filename), partial, { recursive: true })
    copyDriver(partial)
    try {
      renameSync(partial, own)
    } catch (error) {
      rmSync(partial, { recursive: true })
      if (!existsSync(own)) throw error
    }
  }
  const builds = readdirSync(paths.apps)
    .filter((name) => !name.startsWith('.'))
    .sort((a, b) => (isNewer(a, b) ? -1 : 1))
  const app = join(paths.apps, builds[0] ?? BUILD)
  writeWhole(paths.launcher, launcherFor(paths, app), 0o700)
  for (const old of builds.slice(BUILDS_KEPT))
    if (old !== BUILD) rmSync(join(paths.apps, old), { recursive: true, force: true })
  return app
}
