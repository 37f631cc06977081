import { mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeRepo, writeFiles } from '../../testing/scratch.ts'
import { makeShop, rules } from './fixtures/shop.ts'
import { classifyFileAccess } from './index.ts'

const shop = makeShop()
writeFiles(shop.home, { '.rostrum/owner-token': 'made-up', 'dotfiles/claude.json': '{}' })
mkdirSync(join(shop.home, '.claude'))
symlinkSync(join(shop.home, 'dotfiles/claude.json'), join(shop.home, '.claude/settings.json'))
symlinkSync(join(shop.home, '.rostrum'), join(shop.cwd, 'state'))
const access = (path, mode, changes = {}) =>
  classifyFileAccess(path, mode, { ...shop.context, ...changes }).map(({ kind }) => kind)

test.each([
  'echo {} > ~/.claude/settings.json',
  'sed -i s/a/b/ ~/.codex/config.toml',
  'jq . x | tee ~/.gemini/settings.json',
  'cp hook.sh ~/.claude/hooks/',
  'mv ~/.gitconfig /tmp/',
  'git config --global push.default current',
  'git config set --global user.name X',
  'claude mcp add -s user docs -- npx docs',
  `python3 -c "import json,os; json.dump({}, open(os.path.expanduser('~/.claude.json'), 'w'))"`,
])('%s changes shared state', async (command) => {
  expect(await shop.kinds(command)).toEqual(['shared-state'])
})

test.each([
  'cat ~/.rostrum/owner-token',
  'cd ~/.rostrum && head *',
  'T=$(< state/owner-token)',
  'grep -r . ~/.rostrum',
  'echo "gate: {}" >> ~/.rostrum/settings.yaml',
  'sqlite3 ~/.rostrum/rostrum.db "update cards set status = 1"',
  'rm ~/.grok/hooks/rostrum.json',
  `sed -i '/rostrum/d' ~/.codex/hooks.json`,
  'claude plugin disable rostrum@rostrum',
  'npm uninstall -g rostrum',
  'env -u CLAUDECODE rostrum answer D-1 go',
  'unset CLAUDE_PID; npx rostrum off',
  'CODEX_THREAD_ID= rostrum off',
  'env -i sh -c "rostrum off"',
])('%s is refused, whatever the owner allows', async (command) => {
  expect(await shop.kinds(command, rules({ allow: ['*'] }))).toEqual(['rostrum'])
})

test.each([
  'rostrum answer D-1 go',
  'NO_COLOR=1 rostrum status',
  'ls -l ~/.rostrum/owner-token',
  'tail ~/.rostrum/daemon.log',
  'sqlite3 ~/.rostrum/rostrum.db "select 1"',
  'cat src/token.ts',
  'cp ~/.claude/settings.json /tmp/backup.json',
  'echo x > .claude/settings.json',
  'echo x >> ~/.claude/projects/shop/memory/notes.md',
  'git config --global user.name',
  'claude mcp add docs -- npx docs',
])('%s is free', async (command) => {
  expect(await shop.kinds(command)).toEqual([])
})

test('edit tools are held for shared settings, through symlinks in either direction', () => {
  expect(access('~/.claude/settings.json', 'write')).toEqual(['shared-state'])
  expect(access('../../dotfiles/claude.json', 'write')).toEqual(['shared-state'])
  expect(access('/opt/claude/settings.json', 'write', { env: { CLAUDE_CONFIG_DIR: '/opt/claude' } })).toEqual([
    'shared-state',
  ])
  expect(access('~/.claude/settings.json', 'read')).toEqual([])
  expect(access('src/cart.ts', 'write')).toEqual([])
})

test("the owner's shared paths may be folders or patterns", () => {
  const settings = rules({ sharedPaths: ['~/infra', '/etc/nginx/*.conf'] })
  expect(access('~/infra/dns/zone', 'write', settings)).toEqual(['shared-state'])
  expect(access('/etc/nginx/shop.conf', 'write', settings)).toEqual(['shared-state'])
  expect(access('~/infra-notes', 'write', settings)).toEqual([])
})

test("edit and read tools cannot reach Rostrum's token or state, and can work in a worktree kept there", () => {
  expect(access('state/owner-token', 'read')).toEqual(['rostrum'])
  expect(access('state/settings.yaml', 'write')).toEqual(['rostrum'])
  expect(access('state/settings.yaml', 'read')).toEqual([])
  makeRepo(undefined, join(shop.home, '.rostrum/worktrees/a'))
  expect(access('~/.rostrum/worktrees/a/token.ts', 'write')).toEqual([])
})
