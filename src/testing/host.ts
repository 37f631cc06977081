import { rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'

/** A `gh` on PATH that describes one pull request. */
export function hostSays(pr) {
  const gh = join(process.env.PATH.split(':')[0], 'gh')
  writeFileSync(
    gh,
    `#!/bin/sh\necho '${JSON.stringify({ number: 214, state: 'OPEN', title: 'Add coupons', ...pr })}'\n`,
    { mode: 0o755 },
  )
  onTestFinished(() => rmSync(gh, { force: true }))
}
