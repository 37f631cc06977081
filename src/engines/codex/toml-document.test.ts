import { appendFileSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { scratch } from '../../testing/scratch.ts'
import { jsonConfig } from '../json-config.ts'
import { tomlDocument } from './toml-document.ts'

const ENTRIES = [
  { path: ['mcp_servers', 'rostrum'], value: { command: '/a "b"/rostrum', args: ['mcp'] } },
  { path: ['hooks', 'state', '/home/dev/.codex/hooks.json:stop:0:0'], value: { trusted_hash: 'sha256:1' } },
]

function configWith(text) {
  const folder = scratch()
  const file = join(folder, 'config.toml')
  writeFileSync(file, text)
  const config = jsonConfig(file, { receipt: join(folder, 'receipt'), backups: folder }, tomlDocument)
  return { file, config, read: () => readFileSync(file, 'utf8') }
}

test.each([
  ['nothing', ''],
  ['comments and no last newline', '# mine\nmodel = "x" # why\n\n[tui]\n# last words'],
  ['Windows line ends', 'model = "x"\r\n\r\n[mcp_servers.docs]\r\ncommand = "docs"\r\n'],
  ['an inline table', 'mcp_servers = { docs = { command = "docs" } } # mine\n'],
  [
    'dotted keys, a date and a large number',
    'mcp_servers.docs.command = "docs"\nat = 2027-01-02\nn = 9007199254740993\n',
  ],
  ['hooks of its own', '[[hooks.Stop]]\n[[hooks.Stop.hooks]]\ntype = "command"\ncommand = "true"\n'],
])('a file with %s takes our entries, and loses only those after a later edit', (_, text) => {
  const { file, config, read } = configWith(text)
  config.add(ENTRIES)
  expect(config.missing(ENTRIES)).toEqual([])
  const later = '\n# added since\n[projects."/shop"]\ntrust_level = "trusted"\n'
  appendFileSync(file, later)
  config.undo()
  expect(read().replace(/\s/g, '')).toBe((text + later).replace(/\s/g, ''))
})

test('our server goes whole, with what Codex has added to it', () => {
  const { file, config, read } = configWith('model = "x"\n')
  config.add(ENTRIES)
  appendFileSync(file, '\n[mcp_servers.rostrum.tools.ask]\napproval_mode = "prompt"\n')
  config.undo()
  expect(read().trim()).toBe('model = "x"')
})

test.each(['model = ', '[a]\n[a]\n', 'mcp_servers = 3\n'])('%j is refused and left as it is', (text) => {
  const { config, read } = configWith(text)
  expect(() => config.add(ENTRIES)).toThrow(/left as it is/)
  expect(read()).toBe(text)
})
