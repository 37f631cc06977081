import { homedir } from 'node:os'
import * as z from 'zod'
import { run } from '../base/run.ts'

export interface PullRequest {
  number: string
  title: string
  url: string
  head: string
  base: string
  /** Neither merged, closed, nor set to merge by itself. */
  waiting: boolean
  size?: string
  commits: string[]
}

const text = z.coerce.string().catch('')
const optional = z.string().catch('')

const github = z
  .object({
    ...{ number: text, title: optional, url: optional, headRefOid: optional, baseRefName: optional, state: optional },
    autoMergeRequest: z.unknown().optional(),
    ...{ additions: z.number().optional(), deletions: z.number().optional(), changedFiles: z.number().optional() },
    commits: z.array(z.object({ oid: z.string(), messageHeadline: z.string() })).catch([]),
  })
  .transform((pr) => ({
    ...{ number: pr.number, title: pr.title, url: pr.url, head: pr.headRefOid, base: pr.baseRefName },
    waiting: pr.state === 'OPEN' && !pr.autoMergeRequest,
    size:
      pr.changedFiles === undefined ? undefined : `${pr.changedFiles} files changed, +${pr.additions} −${pr.deletions}`,
    commits: pr.commits.map(({ oid, messageHeadline }) => `${oid.slice(0, 7)} ${messageHeadline}`),
  }))

const gitlab = z
  .object({
    iid: text,
    title: optional,
    web_url: optional,
    sha: optional,
    target_branch: optional,
    state: optional,
    merge_when_pipeline_succeeds: z.boolean().catch(false),
  })
  .transform((mr) => ({
    ...{ number: mr.iid, title: mr.title, url: mr.web_url, head: mr.sha, base: mr.target_branch, commits: [] },
    waiting: mr.state === 'opened' && !mr.merge_when_pipeline_succeeds,
  }))

const FIELDS = 'number,title,url,headRefOid,baseRefName,state,autoMergeRequest,additions,deletions,changedFiles,commits'

/** Asks the host, through the owner's own `gh` or `glab`. It runs outside the repository, whose config is not trusted. */
export async function viewPullRequest(
  host: 'github' | 'gitlab',
  repo: string,
  selector: string,
): Promise<PullRequest | undefined> {
  if (!/^\w[\w./-]*$/.test(repo) || !/^\w/.test(selector)) return undefined
  const [program, args, shape] =
    host === 'github'
      ? (['gh', ['pr', 'view', selector, '--repo', repo, '--json', FIELDS], github] as const)
      : (['glab', ['mr', 'view', selector, '--repo', repo, '--output', 'json'], gitlab] as const)
  const { code, stdout } = await run(program, [...args], { cwd: homedir(), timeoutMs: 10_000 })
  try {
    return code === 0 ? shape.parse(JSON.parse(stdout)) : undefined
  } catch {
    return undefined
  }
}
