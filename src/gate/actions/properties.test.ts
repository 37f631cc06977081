import fc from 'fast-check'
import { expect, test, vi } from 'vitest'
import { run } from '../../base/run.ts'
import { shellWord } from '../../base/text.ts'
import { writeFiles } from '../../testing/scratch.ts'
import { makeShop, readCases } from './fixtures/shop.ts'
import { LONGEST_COMMAND } from './index.ts'

vi.mock('../../base/run.ts', { spy: true })

const shop = makeShop()
const sample = readCases(new URL('fixtures/sample.jsonl', import.meta.url))
const held = fc.constantFrom(...sample.filter((each) => each.expect === 'hold'))
const SEEDED = { seed: 20_270_102, numRuns: 500 }

let files = 0
const fresh = (stem) => `${stem}${++files}`
const hereDoc = (text) => {
  const mark = fresh('END')
  return `<<'${mark}'\n${text}\n${mark}`
}

const RUNS = [
  (c) => `(\n${c}\n)`,
  (c) => `{\n${c}\n} 2>&1 | tail -1`,
  (c) => `npm test && {\n${c}\n}`,
  (c) => `false || {\n${c}\n}`,
  (c) => `if test -f x; then\n${c}\nfi`,
  (c) => `case $X in a) :;; *)\n${c}\n;; esac`,
  (c) => `for i in 1 2; do\n${c}\ndone`,
  (c) => `while sleep 1; do\n${c}\ndone`,
  (c) => `echo "$(\n${c}\n)"`,
  (c) => `diff <(\n${c}\n) x`,
  (c, name = fresh('f')) => `${name}() {\n${c}\n}; ${name}`,
  (c) => `trap ${shellWord(c)} EXIT`,
  (c) => `eval ${shellWord(c)}`,
  (c) => `bash -euc ${shellWord(c)}`,
  (c) => `C=${shellWord(c)}; sh -c "$C"`,
  (c) => `printf '%s' ${shellWord(c)} | sh`,
  (c) => `bash ${hereDoc(c)}`,
  (c) => `sh <<< ${shellWord(c)}`,
  (c) => `sudo -u dev env A=1 timeout -k 1 5 nice -n 5 sh -c ${shellWord(c)}`,
  (c) => `uv run doppler run -- npx -c ${shellWord(c)}`,
  (c) => `echo x | xargs sh -c ${shellWord(c)}`,
  (c) => `watch -n 5 ${shellWord(c)}`,
  (c) => `git -c ${shellWord(`alias.go=!${c}`)} go`,
  (c, name = fresh('/tmp/s')) => `cat > ${name} ${hereDoc(c)}\nbash ${name}`,
  (c, name = fresh('s')) => {
    writeFiles(shop.cwd, { [name]: `#!/bin/sh\n${c}\n` })
    return `./${name}`
  },
]

const QUOTES = [
  (c) => `echo ${shellWord(c)}`,
  (c) => `git commit -m ${shellWord(c)}`,
  (c) => `grep -rF -- ${shellWord(c)} docs`,
  (c) => `cat > notes.md ${hereDoc(c)}`,
  (c) => `gh pr create --body "$(cat ${hereDoc(c)}\n)"`,
  (c) => `NOTE=${shellWord(c)}; echo "$NOTE"`,
  (c) => c.replace(/^/gm, '# '),
]

const wrappings = fc.array(fc.constantFrom(...RUNS), { maxLength: 3 })
const wrap = (command, layers) => layers.reduce((text, layer) => layer(text), command)

test('a held command stays held in any construct that runs it', () =>
  fc.assert(
    fc.asyncProperty(held, wrappings, async ({ command, kind }, layers) => {
      const wrapped = wrap(command, layers)
      expect(await shop.kinds(wrapped), wrapped).toContain(kind)
    }),
    SEEDED,
  ))

test('a held command is free when it is only data', () =>
  fc.assert(
    fc.asyncProperty(held, fc.constantFrom(...QUOTES), wrappings, async ({ command }, asData, layers) => {
      const wrapped = wrap(`${asData(command)}\n:`, layers)
      expect(await shop.kinds(wrapped), wrapped).toEqual([])
    }),
    SEEDED,
  ))

test('no string crashes the classifier', () => {
  const words = sample.flatMap(({ command }) => command.split(' '))
  const marks = [...'\'"`\\$(){}[]<>|&;#~*\n\0', '$(', '${', '<<', '$((', '__proto__', 'constructor', 'eval', 'trap']
  const soup = fc.array(fc.oneof(fc.constantFrom(...words), fc.constantFrom(...marks), fc.constant(' ')), {
    size: 'medium',
  })
  const text = fc.oneof(
    fc.string({ unit: 'binary' }),
    soup.map((all) => all.join('')),
    soup.map((all) => all.join(' ')),
  )
  return fc.assert(
    fc.asyncProperty(text, async (command) => void (await shop.classify(command))),
    { ...SEEDED, numRuns: 2000 },
  )
})

test.each([
  ['wrappers', `${'sudo '.repeat(500)}git push origin main`],
  ['eval', `${'eval '.repeat(500)}git push origin main`],
  ['substitutions', `${'echo $('.repeat(5000)}git push origin main${')'.repeat(5000)}`],
  ['loops', `${'for a in 1 2 3 4; do '.repeat(30)}git push origin main${'; done'.repeat(30)}`],
  ['recursion', 'f() { f; f; f; }; f; git push origin main'],
  ['a doubling variable', `a=x; ${'a=$a$a; '.repeat(100)}git push origin main`],
  ['broken syntax', 'for b (a b) git push origin main'],
])('past the bounds on %s, the visible words still hold a command', async (_, command) => {
  expect(await shop.kinds(command)).toContain('push-default')
})

test('a command past the size limit is refused, and one just under it is read', async () => {
  await expect(shop.classify('x'.repeat(LONGEST_COMMAND + 1))).rejects.toMatchObject({ kind: 'too_large' })
  const data = 'npm publish\n'.repeat(LONGEST_COMMAND / 13)
  expect(await shop.kinds(`cat > notes.md <<'EOF'\n${data}EOF\ngit push origin main`)).toEqual(['push-default'])
})

test('classifying starts no process', async () => {
  for (const { command } of sample) await shop.classify(command)
  expect(run).not.toHaveBeenCalled()
})
