import { mkdirSync, mkdtempSync, realpathSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { RostrumError } from '../../base/errors.ts'
import { pathsIn } from '../../base/paths.ts'
import { run } from '../../base/run.ts'
import { printable, shellWord } from '../../base/text.ts'
import { openDesk } from '../browser.ts'
import { createClient } from '../client.ts'
import { awaitExit, ensureDaemon } from '../launch.ts'
import { paint, print } from '../output.ts'
import { DEMO_FILES, SCENES, type Scene } from './scenes.ts'
import { type Simulated, simulate } from './simulated.ts'

async function makeRepository(home: string, env: NodeJS.ProcessEnv): Promise<void> {
  const repository = join(home, 'shop')
  const files = { ...DEMO_FILES, '../.gitconfig': '[user]\nname = Demo\nemail = demo@example.com\n' }
  for (const [name, text] of Object.entries(files)) {
    mkdirSync(dirname(join(repository, name)), { recursive: true })
    writeFileSync(join(repository, name), text)
  }
  const steps = [
    ['init', '-b', 'main'],
    ['add', '.'],
    ['commit', '-m', 'Start the shop'],
    ['clone', '--bare', '.', '../origin.git'],
    ['remote', 'add', '-f', 'origin', join(home, 'origin.git')],
    ...SCENES.map(({ name }) => ['worktree', 'add', '-b', name.replace('-', '/'), join(home, name)]),
  ]
  for (const args of steps) {
    const { code, stderr } = await run('git', args, { cwd: repository, env })
    if (code !== 0) throw new RostrumError('failed', `The demo needs git: ${stderr.trim()}`)
  }
}

async function perform({ name, task, play }: Scene, session: Simulated): Promise<never> {
  await session.begin(task)
  let words = await play(session)
  await session.rostrum('link.report', { state: 'done', text: words })
  for (;;) {
    print(printable(`${name} (simulated): ${words}`))
    words = `I am only a simulation, but I got your message: "${await session.say(words)}".`
  }
}

/** Runs until it is interrupted. Nothing outside its temporary folder is read or written. */
export async function demo(options: { open: boolean }): Promise<void> {
  const home = realpathSync(mkdtempSync(join(tmpdir(), 'rostrum-demo-')))
  const paths = pathsIn(join(home, '.rostrum'))
  const env = { HOME: home, PATH: process.env.PATH, ROSTRUM_HOME: paths.home }
  const client = createClient(paths, env)
  const interrupted = new Promise((resolve) =>
    ['SIGINT', 'SIGTERM', 'SIGHUP'].map((signal) => process.on(signal, resolve)),
  )
  let pid: number | undefined
  try {
    await makeRepository(home, env)
    await ensureDaemon(paths, env)
    await client.call('up', {})
    const { daemon } = await client.call('status', {})
    pid = daemon.pid
    print(
      'This is a demo: simulated sessions in a throwaway repository, on a desk of their own. Ctrl-C removes it all.',
      `The desk: ${paint('cyan', daemon.url)}`,
      `In a terminal: ROSTRUM_HOME=${shellWord(paths.home)} ${shellWord(paths.launcher)} desk`,
      '',
    )
    if (options.open) await openDesk(client)
    await Promise.race([
      interrupted,
      ...SCENES.map((scene) => perform(scene, simulate(paths, join(home, scene.name), env))),
    ])
  } finally {
    if (pid)
      await client.call('off', {}).then(
        () => awaitExit(pid as number),
        () => {},
      )
    rmSync(home, { recursive: true, force: true, maxRetries: 3 })
  }
  process.exit()
}
