import { spawnSync } from 'node:child_process'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { pathsIn } from '../base/paths.ts'
import { scratch, writeFiles } from '../testing/scratch.ts'
import { commandHookSetup, hookScriptIn } from './command-hooks.ts'

const THEIRS = '{\n  // mine\n  "hooks": { "Before": [{ "hooks": [{ "command": "theirs" }] }] }\n}\n'

function machine(settings = THEIRS) {
  const [folder, app] = [scratch(), scratch()]
  writeFiles(folder, { 'settings.json': settings })
  writeFiles(app, { 'skills/join/SKILL.md': 'Join' })
  const site = { app, paths: pathsIn(join(scratch(), "o'wn home")) }
  const setupWith = (matcher = 'shell') =>
    commandHookSetup({
      ...{ name: 'some', folder: () => folder, file: 'settings.json', events: { Before: matcher, After: '' } },
      ...{ options: { timeout: 9 }, shell: 'sh', script: () => 'echo ran', obstacle: async () => {}, note: 'Restart' },
    })
  return { site, folder, setupWith, read: () => readFileSync(join(folder, 'settings.json'), 'utf8') }
}

test('connecting does what the plan lists, and disconnecting undoes it', async () => {
  const { site, folder, setupWith, read } = machine()
  const setup = setupWith()
  const plan = setup.plan(site)
  expect(plan).toEqual([expect.stringContaining('Before, After'), expect.stringContaining('the skills join')])
  expect((await setup.connect(site)).notes).toEqual(['Restart'])
  expect([setup.plan(site), setup.undoPlan(site), (await setup.connect(site)).notes]).toEqual([[], plan, []])
  await setup.disconnect(site)
  expect([read(), existsSync(join(folder, 'skills')), setup.undoPlan(site)]).toEqual([THEIRS, false, []])
})

test("a newer build's hooks replace the older's", async () => {
  const { site, setupWith, read } = machine()
  await setupWith().connect(site)
  await setupWith('shell|edit').connect(site)
  expect(parse(read()).hooks.Before.map(({ matcher }) => matcher)).toEqual([undefined, 'shell|edit'])
  expect(read()).toContain('// mine')
})

test.for(['sh', 'bash'])('in %s the command is silent and exits 0 when its script is gone', async (shell) => {
  const { site, setupWith, read } = machine()
  await setupWith().connect(site)
  const outcome = () => spawnSync(shell, ['-c', parse(read()).hooks.After[0].hooks[0].command], { encoding: 'utf8' })
  expect(outcome()).toMatchObject({ status: 0, stdout: 'ran\n' })
  writeFileSync(hookScriptIn(site.paths, 'some'), 'no-such-program')
  expect(outcome()).toMatchObject({ status: 0, stdout: '', stderr: '' })
  rmSync(site.paths.home, { recursive: true })
  expect(outcome()).toMatchObject({ status: 0, stdout: '', stderr: '' })
})

test('a file that does not parse is refused', async () => {
  const { site, setupWith, read } = machine('{ "hooks": ')
  expect(() => setupWith().plan(site)).toThrow('does not parse')
  await expect(setupWith().connect(site)).rejects.toThrow('does not parse')
  expect([read(), existsSync(hookScriptIn(site.paths, 'some'))]).toEqual(['{ "hooks": ', false])
})
