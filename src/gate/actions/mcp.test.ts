import { expect, test } from 'vitest'
import { makeShop, rules } from './fixtures/shop.ts'
import { classifyMcpCall } from './index.ts'

const shop = makeShop()
const call = (name, input = {}, changes = {}) =>
  classifyMcpCall(...name.split('/'), input, { ...shop.context, ...changes })
const repo = { owner: 'acme', repo: 'shop' }

test.each([
  ['github/push_files', { ...repo, branch: 'main' }, 'push-default'],
  ['github/create_or_update_file', repo, 'push-default'],
  ['github/delete_file', { ...repo, branch: 'main' }, 'push-default'],
  ['gitlab/accept_merge_request', {}, 'merge'],
  ['github/delete_branch', repo, 'delete'],
  ['supabase/execute_sql', { query: 'drop table orders' }, 'delete'],
  ['github/create_release', repo, 'release'],
  ['vercel/deploy_to_vercel', {}, 'deploy'],
  ['slack/slack_post_message', { text: 'hi' }, 'message'],
  ['slack/conversations_add_message', {}, 'message'],
  ['slack/chat.postMessage', {}, 'message'],
  ['gmail/send_draft', {}, 'message'],
  ['gmail/manage_email', { action: 'send' }, 'message'],
  ['github/add_issue_comment', repo, 'message'],
  ['github/push_files', { ...repo, branch: 'feature/x' }, undefined],
  ['github/delete_file', { ...repo, branch: 'feature/x' }, undefined],
  ['github/create_pull_request', repo, undefined],
  ['gitlab/create_merge_request', {}, undefined],
  ['gitlab/get_merge_request', {}, undefined],
  ['github/get_latest_release', repo, undefined],
  ['netlify/get-deploy', {}, undefined],
  ['slack/slack_search_messages', { query: 'delete from orders' }, undefined],
  ['slack/slack_send_message_draft', {}, undefined],
  ['gmail/create_draft', {}, undefined],
  ['supabase/execute_sql', { query: 'select 1' }, undefined],
  ['filesystem/read_file', { path: '~/.rostrum/owner-token' }, 'rostrum'],
  ['filesystem/write_file', { path: '~/.gitconfig' }, 'shared-state'],
  ['rostrum/send', {}, undefined],
  ['memory/delete_entities', null, undefined],
])('%s with %j is %s', (name, input, kind) => {
  expect(call(name, input)[0]?.kind).toBe(kind)
})

test('a merge is the same action as by gh', () => {
  const [action] = call('github/merge_pull_request', { ...repo, pullNumber: 214, merge_method: 'squash' })
  expect(action.target).toBe('acme/shop#214')
  expect(action.merge.pinned('acme/shop', '214', 'abc')).toBe(
    'gh pr merge 214 --repo acme/shop --squash --match-head-commit abc',
  )
})

test('another text is another message', () => {
  const targetOf = (input) => call('slack/send_message', input)[0].target
  expect(targetOf({ channel: 'C1', text: 'a' })).toBe(targetOf({ text: 'a', channel: 'C1' }))
  expect(targetOf({ channel: 'C1', text: 'a' })).not.toBe(targetOf({ channel: 'C1', text: 'b' }))
})

test("the owner's patterns hold and free tools", () => {
  expect(call('stripe/create_refund', {}, rules({ hold: ['mcp:stripe/create_*'] }))).toMatchObject([{ kind: 'custom' }])
  expect(call('slack/send_message', {}, rules({ allow: ['mcp:slack/*'] }))).toEqual([])
})
