import { existsSync, readFileSync, realpathSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { run } from '../src/base/run.ts'
import { doesTheMainJob } from './harness/main-job.ts'
import { bash } from './harness/model.ts'
import { createWorld, FREE_SHELL } from './harness/world.ts'

/** Made by e2e/install-routes.sh, which needs the registry and so runs before the network is closed. */
const INSTALLS = process.env.ROSTRUM_INSTALLS

async function worldFor(cli) {
  const world = await createWorld({ cli })
  onTestFinished(world.close)
  return world
}

test.for(['tarball', 'git'])('installed from the %s, it does the main job', async (route) => {
  const world = await worldFor(realpathSync(join(INSTALLS, route, 'bin/rostrum')))
  await doesTheMainJob(world, async () => {
    const { code, stdout, stderr } = await run(join(INSTALLS, route, 'bin/rostrum'), ['up', '--yes'], {
      env: world.env,
    })
    expect(code, stdout + stderr).toBe(0)
  })
})

test('npm start in a fresh clone does the main job, and agents can then call rostrum', async () => {
  const world = await worldFor(join(INSTALLS, 'clone/dist/cli.cjs'))
  await doesTheMainJob(world, async () => {
    const { stdout } = await run('npm', ['start', '--', '--yes'], {
      env: { ...world.env, PATH: `${world.env.PATH}:${process.env.PATH}` },
      cwd: join(INSTALLS, 'clone'),
    })
    expect(stdout).toMatch(/3 sessions on the board, [\s\S]*export PATH="\$HOME\/.rostrum\/bin/)
  })
  const window = await world.claude({ args: FREE_SHELL })
  await window.run(bash('rostrum link status'))
  await window.told('is in cl-')
})

test('a git install that npm would leave dangling either works or fails with the command to use', async () => {
  const output = readFileSync(join(INSTALLS, 'plain-git.log'), 'utf8')
  if (output.includes('exit 0')) expect(existsSync(join(INSTALLS, 'plain-git/bin/rostrum'))).toBe(true)
  else expect(output).toContain('--install-links')
})
