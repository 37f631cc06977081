import { createHash } from 'node:crypto'
import { classifyFileAccess } from './file-access.ts'
import { type Finding, rulesAt, toAction } from './finding.ts'
import { refUpdateFinding } from './git-push.ts'
import { mergeFinding } from './merge.ts'
import { customFinding, mcpPatternFor } from './owner-rules.ts'
import { Repositories, type Repository } from './repository.ts'
import type { Action, ActionKind, GateContext } from './types.ts'

/** Patterns see a tool's name as lower-case words with a space on both sides of each. */
const READS =
  /^ (\w+ ){0,2}(get|list|search|read|fetch|find|view|describe|show|check|preview|validate|download|lookup) /
const WRITES = / (delete|remove|send|post|create|merge|deploy|publish) .*(list|view|check|search|preview) /
const DRAFTS = /^(?!.* (send|publish) ).* (drafts?|pending) | send message draft /
const WRITES_FILES = / (push files|(create|update|delete) file|create commit|push) $/
const MERGES =
  / (merge|accept) (pull request|pr|merge request|mr) | (pull request|pr|merge request|mr) (merge|accept) | auto merge /
/** Servers whose deletes stay in the session's own scratch, and Rostrum, which checks its own callers. */
const LOCAL_SERVER =
  /^(plugin_\w+_)?(rostrum|memory|playwright|puppeteer|chrome|browser|ide|serena|filesystem|sequential)/i
const DESTRUCTIVE_SQL = /^\s*(drop\s+(database|schema|table)|truncate|delete\s+from)\b/im

const ROWS: [ActionKind, RegExp, why: string][] = [
  [
    'delete',
    / (delete|destroy|drop|purge|terminate|truncate|unpublish) (?!(\w+ )?(reaction|label|todo))/,
    'It deletes hosted data.',
  ],
  ['delete', / remove (branch|tag|release|repo|repository|project|bucket|database) /, 'It deletes hosted data.'],
  ['release', / (create|publish|update) release /, 'A release is public at once.'],
  [
    'deploy',
    / (deploy|redeploy|rollback|(create|promote|trigger|start) deployment|apply (migration|manifest|run)|merge branch) /,
    'It changes a deployed system.',
  ],
  [
    'deploy',
    / (kubectl|terraform|helm) (apply|install|upgrade|uninstall|scale|patch|rollout) /,
    'It changes infrastructure.',
  ],
  [
    'message',
    / (send|reply|forward|tweet|dm|broadcast|invite|(post|add|create|schedule) (\w+ )?(message|tweet|post|email|mail|reply|sms)) /,
    'It sends a message to people.',
  ],
  ['message', / (add|create|post) (\w+ )?comment /, 'It posts a comment that people are told about.'],
  ['publish', / publish /, 'What is published is public at once.'],
]

const wordsOf = (name: string): string =>
  ` ${name
    .slice(0, 200)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .replace(/[^a-z\d]+/g, ' ')
    .trim()} `

type Field = (...names: string[]) => string | undefined

/** The held actions of a call of an MCP tool, judged by the words of its name and the usual names of its inputs. */
export function classifyMcpCall(server: string, tool: string, input: unknown, context: GateContext): Action[] {
  const entries = typeof input === 'object' && input !== null ? Object.entries(input) : []
  const values = new Map(entries.map(([key, value]) => [wordsOf(key).trim().replaceAll(' ', '_'), value]))
  const field: Field = (...names) =>
    names
      .map((name) => values.get(name))
      .find((value) => value !== undefined && value !== null && typeof value !== 'object')
      ?.toString()
  const path = field('path', 'file_path', 'source')
  const mode = / (write|edit|create|move|delete|replace) /.test(wordsOf(tool)) ? 'write' : 'read'
  const files = path && /^[/~]/.test(path) ? classifyFileAccess(path, mode, context) : []
  const { hold, allow } = rulesAt(context, context.cwd)
  if (mcpPatternFor(server, tool, allow)) return files.filter(({ kind }) => kind === 'rostrum')
  if (files.length) return files

  // The digest ties a grant to this very message or deletion.
  const digest = createHash('sha256')
    .update(JSON.stringify([...values].sort(([a], [b]) => (a < b ? -1 : 1))))
    .digest('hex')
  const subject = field('channel', 'channel_id', 'to', 'recipient', 'tag_name', 'name', 'project', 'path', 'id')
  const label = `${server}/${tool}${subject ? ` for ${subject}` : ''}`
  const target = `${label} (${digest.slice(0, 12)})`

  const held = mcpPatternFor(server, tool, hold)
  const known = LOCAL_SERVER.test(server) ? undefined : knownFinding(server, tool, field, context)
  const finding = known ?? (held === undefined ? undefined : { ...customFinding(label, held), summary: '', target: '' })
  if (!finding) return []
  return [
    toAction(
      { ...finding, summary: finding.summary || `call ${label}`, target: finding.target || target },
      context.cwd,
    ),
  ]
}

/** An empty summary or target is one that only the call as a whole can give. */
function knownFinding(server: string, tool: string, field: Field, context: GateContext): Finding | undefined {
  // Some servers have one tool for each noun, and take the verb as an input.
  const name = wordsOf(`${field('method', 'action', 'operation') ?? ''} ${tool}`)
  if (field('dry_run') === 'true' || (READS.test(name) && !WRITES.test(name)) || DRAFTS.test(name)) return undefined
  const local = new Repositories(context).at(context.cwd)
  const repo =
    [field('owner'), field('repo', 'repository', 'project_id')].filter(Boolean).join('/').toLowerCase() || undefined
  if (MERGES.test(name) && !name.includes(' disable ')) {
    const host = /gitlab/i.test(server) || / (merge request|mr) /.test(name) ? 'gitlab' : 'github'
    const number = field('pull_number', 'pull_request_number', 'pr_number', 'merge_request_iid', 'number', 'iid')
    const method = host === 'github' ? [`--${field('merge_method') ?? 'merge'}`] : []
    const rest = name.includes(' auto ') ? [...method, '--auto'] : method
    return mergeFinding(
      { host, repo, number, head: field('sha', 'expected_head_sha', 'expected_head_oid'), rest },
      local,
    )
  }
  if (WRITES_FILES.test(name) && (repo || /git/i.test(server))) return pushFinding(repo, field, local)
  const sql = field('sql', 'query', 'statement') ?? ''
  if (DESTRUCTIVE_SQL.test(sql.slice(0, 10_000)))
    return { kind: 'delete', summary: '', target: '', why: 'The statement destroys data.' }
  const [kind, , why = ''] = ROWS.find(([, pattern]) => pattern.test(name)) ?? []
  const isPreview = kind === 'deploy' && field('target', 'environment') === 'preview'
  return kind && !isPreview && field('draft') !== 'true' ? { kind, summary: '', target: '', why } : undefined
}

function pushFinding(repo: string | undefined, field: Field, local: Repository): Finding | undefined {
  const branch = field('branch', 'branch_name', 'ref')?.replace('refs/heads/', '')
  const forced = field('force') === 'true'
  const finding = refUpdateFinding({
    remote: !repo || repo === local.hostedName() ? 'origin' : repo,
    ref: `refs/heads/${branch ?? local.defaultBranch('origin') ?? 'main'}`,
    sent: 'a commit',
    forced,
    protected: branch === undefined || local.isProtected(branch),
  })
  return finding && { ...finding, flags: forced ? ['--force'] : [], unresolved: branch === undefined }
}
