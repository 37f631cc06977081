import { expect, test } from 'vitest'
import { CAPABILITIES } from '../engines/engine.ts'
import { ENGINES } from '../engines/index.ts'
import { createProgram } from './program.ts'

// These two pages are written by this test: `npx vitest run src/cli/reference.test.ts --update`.

const section = (command, path) => [
  `## ${path}\n\n\`\`\`\n${command
    .configureHelp({ helpWidth: 110 })
    .helpInformation()
    .replace(/\n +-h, --help.*/, '')
    .replace(/\nOptions:\n(?! {2})/, '')
    .trim()}\n\`\`\`\n`,
  ...command.commands.flatMap((sub) => section(sub, `${path} ${sub.name()}`)),
]

test('the CLI reference is the help text', async () => {
  const head =
    '# Commands\n\nExit codes: 0 done; 1 failed, or a check said no; 2 wrong usage; 3 nothing there, a duplicate, or refused.\n'
  await expect([head, ...section(createProgram(), 'rostrum')].join('\n')).toMatchFileSnapshot('../../docs/commands.md')
})

test("the table of engines is the adapters' own capabilities", async () => {
  const row = (cells) => `| ${cells.join(' | ')} |`
  const lines = [
    '# What each engine can do\n',
    row(['', ...ENGINES.map(({ name, title }) => `[${title}](${name}.md)`)]),
    row(['---', ...ENGINES.map(() => '---')]),
    ...Object.entries(CAPABILITIES).map(([key, words]) =>
      row([
        words,
        ...ENGINES.map(({ capabilities }) => (capabilities[key] === true ? 'yes' : `no: ${capabilities[key]}`)),
      ]),
    ),
    '\nAny other agent can join, report, ask and read its mail through [`rostrum mcp`](../mcp.md).\n',
  ]
  await expect(lines.join('\n')).toMatchFileSnapshot('../../docs/engines/README.md')
})
