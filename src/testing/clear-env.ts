import { mkdirSync, mkdtempSync, realpathSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { afterAll } from 'vitest'

// No test may see the developer's home, agent CLIs or session variables.
const root = realpathSync(mkdtempSync(join(tmpdir(), 'rs-')))
for (const dir of ['home', 'bin', 'tmp']) mkdirSync(join(root, dir))
symlinkSync(process.execPath, join(root, 'bin/node'))
writeFileSync(
  join(root, 'home/.gitconfig'),
  '[user]\nname = Dev\nemail = dev@example.com\n[init]\ndefaultBranch = main\n',
)
for (const name of Object.keys(process.env)) if (!name.startsWith('VITEST')) delete process.env[name]
Object.assign(process.env, {
  HOME: join(root, 'home'),
  TMPDIR: join(root, 'tmp'),
  PATH: `${join(root, 'bin')}:/usr/bin:/bin`,
  LANG: 'C.UTF-8',
  GIT_CONFIG_NOSYSTEM: '1',
})

afterAll(() => rmSync(root, { recursive: true, force: true, maxRetries: 5 }))
