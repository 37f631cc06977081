import { existsSync, lstatSync, readdirSync, readFileSync, statSync, symlinkSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { parse } from 'jsonc-parser'
import { expect, test } from 'vitest'
import { scratch } from '../testing/scratch.ts'
import { jsonConfig } from './json-config.ts'

const OURS = [
  { path: ['plugins', 'rostrum'], value: true },
  { path: ['permissions', 'allow'], value: 'ours', item: true },
]

function configWith(text) {
  const folder = scratch()
  const file = join(folder, 'settings.json')
  if (text !== undefined) writeFileSync(file, text, { mode: 0o640 })
  const backups = join(folder, 'backups')
  return {
    file,
    backups,
    read: () => readFileSync(file, 'utf8'),
    ...jsonConfig(file, { receipt: join(folder, 'receipt'), backups }),
  }
}

test.for([
  '{"model":"opus"}',
  '',
  '\ufeff{\r\n\t"model": "opus" // my choice\r\n}\r\n',
  '/* mine */ {\n    "permissions": { "allow": ["theirs",], },\n}',
  '{"permissions": {"allow": ["ours"]}}',
])('adds to %j, backs it up, and gives back its very bytes', (text) => {
  const config = configWith(text)
  config.add(OURS)
  config.add(OURS)
  expect(config.missing(OURS)).toEqual([])
  for (const kept of text.match(/\/\/ my choice|\/\* mine \*\/|theirs|opus/g) ?? [])
    expect(config.read()).toContain(kept)
  expect(statSync(config.file).mode & 0o777).toBe(0o640)
  expect(readdirSync(config.backups).map((name) => readFileSync(join(config.backups, name), 'utf8'))).toEqual([text])
  config.undo()
  expect(config.read()).toBe(text)
})

test("takes out only ours from a file that has been edited since, and leaves its owner's comments", () => {
  const config = configWith('{\n  "permissions": {\n    "allow": [\n      "first"\n    ]\n  }\n}\n')
  config.add(OURS)
  writeFileSync(
    config.file,
    config.read().replace('"first",', '"first", // keep\n').replace('{', '{\n  "model": "opus",'),
  )
  config.undo()
  const errors = []
  expect(parse(config.read(), errors)).toEqual({ model: 'opus', permissions: { allow: ['first'] } })
  expect(errors).toEqual([])
  expect(config.read()).toContain('// keep')
})

test.for([
  ['{\n"model": opus\n}', 'line 2'],
  ['[]', 'does not hold a JSON object'],
  ['{"permissions": {"allow": "all"}}', 'something other than a list at permissions.allow'],
])('refuses %j and leaves it alone', ([text, why]) => {
  const config = configWith(text)
  expect(() => config.add(OURS)).toThrow(why)
  expect(config.read()).toBe(text)
})

test('removes a file that it made, and writes through a symlink', () => {
  const made = configWith(undefined)
  made.add(OURS)
  made.undo()
  expect(existsSync(made.file)).toBe(false)

  const real = configWith('{}')
  symlinkSync(real.file, made.file)
  made.add(OURS)
  expect([lstatSync(made.file).isSymbolicLink(), real.missing(OURS)]).toEqual([true, []])
})
