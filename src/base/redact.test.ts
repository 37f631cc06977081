import { expect, test } from 'vitest'
import { redact } from './redact.ts'

const value = 'Zx81Qw72Er63Ty54Ui45Op36As27Df18Gh09'

test.for([
  `ghp_${value}`,
  `xoxb-${value}`,
  `sk-ant-api03-${value}`,
  `sk_live_${value}`,
  `eyJhbGciOiJIUzI1.eyJzdWIiOiIx.${value}`,
  `-H "Authorization: Bearer ${value}"`,
  `DB_PASSWORD=${value} npm start`,
  `{"apiKey": "${value}"}`,
  `password: ${value}`,
  `postgres://app:${value}@db.example.com/shop`,
  `curl -u admin:${value} https://example.com`,
  `--token ${value}`,
  `DB_PASS=${value} STRIPE_KEY=${value}`,
  `mysql -u app -p${value} shop`,
  `-----BEGIN OPENSSH PRIVATE KEY-----\n${value}`,
])('hides the secret in %j', (text) => {
  expect(redact(text)).not.toContain(value)
  expect(redact(redact(text))).toBe(redact(text))
})

test.for([
  'Set GITHUB_TOKEN in the environment',
  'curl -H "Authorization: Bearer $GH_TOKEN"',
  'max_token=4096',
  'TOKEN=$(gh auth token)',
  'interface User { password: string }',
  'commit 9f3c2ab4be19c29f3c2ab4be19c29f3c2ab4be19',
  'https://example.com:8080/task-list',
])('leaves %j alone', (text) => expect(redact(text)).toBe(text))
