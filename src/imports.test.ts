import { readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'

/** A folder may import its own layer and those below. */
const LAYERS = [
  ['base'],
  ['store'],
  ['settings', 'shell'],
  ['sessions'],
  ['cards', 'notify'],
  ['gate', 'collisions'],
  ['engines'],
  ['daemon'],
  ['cli', 'mcp', 'web'],
]
const layerOf = (path) => LAYERS.findIndex((folders) => folders.includes(path.split('/')[0]))

test('imports point one way', () => {
  const sources = readdirSync('src', { recursive: true }).filter(
    (path) => /\.tsx?$/.test(path) && !/\.test\.ts$|^testing\//.test(path),
  )
  const upward = sources.flatMap((path) =>
    [...readFileSync(join('src', path), 'utf8').matchAll(/(?:from |import\()'(\.[^']+)'/g)]
      .map(([, target]) => join(dirname(path), target))
      .filter((target) => layerOf(path) < 0 || layerOf(target) > layerOf(path))
      .map((target) => `${path} imports ${target}`),
  )
  expect(upward).toEqual([])
})
