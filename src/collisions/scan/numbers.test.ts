import { expect, test } from 'vitest'
import { makeRepo, writeFiles } from '../../testing/scratch.ts'
import { sequenceClashes, stepsIn } from './sequences.ts'
import { project, text } from './testing/project.ts'

const clashes = (ours, theirs) => sequenceClashes(stepsIn([ours]), stepsIn([theirs])).length

test.each([
  'shop/migrations/0020_NAME.py',
  'db/migrate/20240131120000_NAME.rb',
  'sql/V2_1__NAME.sql',
  'schema/000020_NAME.up.sql',
  'prisma/migrations/20240131120000_NAME/migration.sql',
  'drizzle/0003_NAME.sql',
  'migrations/2024-01-31-120000_NAME/up.sql',
  'database/migrations/2024_01_31_120000_NAME.php',
  'src/migration/1706702400000-NAME.ts',
  'migrations/postgres/7_NAME.sql',
  'db/001.do.NAME.sql',
  'docs/adr/0007-NAME.md',
  'docs/ADR-007-NAME.md',
])('two steps named like %s clash', (path) => {
  expect(clashes(path.replace('NAME', 'tags'), path.replace('NAME', 'notes'))).toBe(1)
})

test.each([
  ['_posts/2024-01-31-tags.md', '_posts/2024-01-31-notes.md'],
  ['docs/adr/2024-01-31-tags.md', 'docs/adr/2024-02-01-notes.md'],
  ['migrations/20240131_tags.sql', 'migrations/20240131_notes.sql'],
  ['migrations/2024_01_31_120000_tags.php', 'migrations/2024_01_31_130000_notes.php'],
  ['pages/404-old.tsx', 'pages/404-new.tsx'],
  ['docs/adr/0007-before.png', 'docs/adr/0007-after.png'],
  ['shop/migrations/0020_tags.py', 'blog/migrations/0020_notes.py'],
  ['migrations/0020_tags.up.sql', 'migrations/0020_tags.down.sql'],
  ['sql/V2_1__tags.sql', 'sql/V2_2__notes.sql'],
  ['migrations/0020_tags.sql', 'migrations/0020_tags.sql'],
])('%s and %s do not clash', (ours, theirs) => {
  expect(clashes(ours, theirs)).toBe(0)
})

test('a number is the same however it is padded', () => {
  expect(clashes('sql/V02.0__tags.sql', 'sql/V2__notes.sql')).toBe(1)
})

test('a number taken by a sibling, and then by the default branch, is flagged against each in turn', async () => {
  const { main, a, b, commit, worktree, found } = project(makeRepo({ 'migrations/0019_users.sql': 'users' }))
  writeFiles(a, { 'migrations/0020_tags.sql': 'tags' })
  writeFiles(b, { 'migrations/0020_notes.sql': 'notes' })
  const paths = 'migrations/0020_notes.sql,migrations/0020_tags.sql'
  expect(await found()).toEqual([`sequence a+b ${paths}`])
  writeFiles(main, { 'migrations/0020_notes.sql': 'notes' })
  commit(main)
  const later = worktree('later')
  writeFiles(later, { other: 'work' })
  expect(await found([a, later])).toEqual([`sequence a+main ${paths}`])
})

const list = (changes = {}) => text({ 1: 'const COUNT = 9', 28: 'const COUNT = 9', ...changes })

test('the same change to a count by both sides is flagged, with its line', async () => {
  const { a, b, scan } = project(makeRepo({ 'list.js': list() }))
  writeFiles(a, { 'list.js': list({ 1: 'const COUNT = 8' }).replace('line 10\n', '') })
  writeFiles(b, { 'list.js': list({ 1: 'const COUNT = 8' }).replace('line 20\n', '') })
  const line = { start: 1, text: 'const COUNT = 8' }
  expect((await scan()).findings).toMatchObject([{ kind: 'counter', clashes: [{ hunks: [[line, line]] }] }])
})

test.each([
  ['the same whole change', { 1: 'const COUNT = 8' }, { 1: 'const COUNT = 8' }],
  ['changes to two counts that look alike', { 1: 'const COUNT = 8' }, { 28: 'const COUNT = 8' }],
  ['the same change to words', { 1: 'let COUNT = 9', 10: 'a' }, { 1: 'let COUNT = 9', 20: 'b' }],
])('%s: no counter finding', async (_, ours, theirs) => {
  const { a, b, found } = project(makeRepo({ 'list.js': list() }))
  writeFiles(a, { 'list.js': list(ours) })
  writeFiles(b, { 'list.js': list(theirs) })
  expect(await found()).toEqual([])
})

test('a count is flagged against the default branch, not against those who share its change', async () => {
  const { main, a, b, commit, worktree, found } = project(makeRepo({ 'list.js': list() }))
  writeFiles(main, { 'list.js': list({ 1: 'const COUNT = 8', 10: 'landed' }) })
  commit(main)
  writeFiles(a, { 'list.js': list({ 1: 'const COUNT = 8', 10: 'landed', 15: 'more' }) })
  writeFiles(b, { 'list.js': list({ 1: 'const COUNT = 8', 20: 'b' }) })
  const later = worktree('later')
  writeFiles(later, { 'list.js': list({ 1: 'const COUNT = 8', 10: 'landed', 25: 'later' }) })
  expect([...(await found([a])), ...(await found([b, later]))]).toEqual(['counter b+main list.js'])
})
