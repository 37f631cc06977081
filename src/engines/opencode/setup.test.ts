import { existsSync, readdirSync, readFileSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { afterEach, expect, test, vi } from 'vitest'
import { pathsIn } from '../../base/paths.ts'
import { scratch, writeFiles } from '../../testing/scratch.ts'
import { setup } from './setup.ts'

afterEach(() => vi.unstubAllEnvs())

function machine(files = {}) {
  const [home, app] = [scratch(), scratch()]
  writeFiles(app, { 'opencode-plugin.mjs': '', 'skills/conduct-join/SKILL.md': 'Join' })
  writeFiles(join(home, '.config/opencode'), files)
  vi.stubEnv('HOME', home)
  vi.stubEnv('XDG_CONFIG_HOME', '')
  vi.stubEnv('OPENCODE_CONFIG_DIR', '')
  const site = { paths: pathsIn(scratch()), app }
  return {
    home,
    site,
    folder: join(home, '.config/opencode'),
    tree: () => readdirSync(home, { recursive: true }).sort(),
  }
}

test('connecting twice changes nothing more, and disconnecting leaves nothing', async () => {
  const { site, tree } = machine()
  expect(setup.plan(site).join('\n')).toMatch(/rostrum\.js[\s\S]*\.npmrc[\s\S]*conduct-join/)
  await setup.connect(site)
  expect(setup.plan(site)).toEqual([])
  expect((await setup.connect(site)).notes).toEqual([])
  await setup.disconnect(site)
  expect([tree(), setup.undoPlan(site)]).toEqual([[], []])
})

test("the owner's own .npmrc, plugins and skills are left alone", async () => {
  const { site, tree, folder } = machine({ '.npmrc': 'a=b', 'plugins/mine.js': '', 'skills/conduct-join/SKILL.md': '' })
  const before = tree()
  expect((await setup.connect(site)).notes.at(-1)).toContain('add fetch-retries=0')
  await setup.disconnect(site)
  expect([tree(), readFileSync(join(folder, '.npmrc'), 'utf8')]).toEqual([before, 'a=b'])
})

test("somebody else's rostrum.js is refused", () => {
  const { site } = machine({ 'plugins/rostrum.js': 'mine' })
  expect(() => setup.plan(site)).toThrow("is not Rostrum's")
  expect(setup.undoPlan(site)).toEqual([])
})

test('a folder that has the SDK needs no .npmrc', () => {
  const { site } = machine({ 'node_modules/@opencode-ai/plugin/package.json': '{}' })
  expect(setup.plan(site).join()).not.toContain('.npmrc')
})

test('OPENCODE_CONFIG_DIR is honoured, and undone after it is unset', async () => {
  const { site, home, tree } = machine()
  vi.stubEnv('OPENCODE_CONFIG_DIR', join(home, 'elsewhere'))
  await setup.connect(site)
  expect(existsSync(join(home, 'elsewhere/plugins/rostrum.js'))).toBe(true)
  vi.stubEnv('OPENCODE_CONFIG_DIR', '')
  await setup.disconnect(site)
  expect(tree()).toEqual([])
})

test("uninstall finds the files after Rostrum's own folder was deleted", async () => {
  const { site, folder } = machine()
  await setup.connect(site)
  rmSync(site.paths.home, { recursive: true })
  await setup.disconnect(site)
  expect(readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())).toEqual([])
})
