import { type Invocation, parseOptions, textsOf } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { refUpdateFinding } from './git-push.ts'
import { fieldOf, type HttpRequest } from './http-request.ts'
import { mergeFinding } from './merge.ts'
import { hostedNameOf, type Repository } from './repository.ts'
import type { ActionKind } from './types.ts'

const LONGEST_URL = 2048

/** Held routes under a GitHub repository or a GitLab project, as "METHOD path". */
const REPOSITORY_ROUTES: [ActionKind, RegExp, does: string][] = [
  ['delete', /^DELETE $/, 'delete the repository'],
  ['delete', /^DELETE (releases|packages|registry|environments|deployments|pages|hooks|keys)\b/, 'delete'],
  ['delete', /^DELETE (actions\/(secrets|variables)|rulesets|protected_branches|branches\/.*\/protection)/, 'delete'],
  ['deploy', /^PUT branches\/.*\/protection$/, 'change'],
  ['release', /^POST releases$/, 'create a release in'],
  ['release', /^(PATCH|PUT) releases\/[^/]+$|^POST releases\/[^/]+\/assets$/, 'change'],
  ['deploy', /^POST (deployments$|actions\/workflows\/[^/]*(deploy|release|publish)[^/]*\/dispatches$)/, 'start'],
]

/** Held routes of other services, as "METHOD host/path". */
const SERVICE_ROUTES: [ActionKind, RegExp][] = [
  ['merge', /^POST \S*\/pull-?requests\/[^/]+\/merge$/],
  ['deploy', /^POST api\.(vercel\.com\/v\d+\/(integrations\/deploy|deployments)|netlify\.com\/build_hooks)/],
  ['deploy', /^POST api\.render\.com\/(deploy\/|.*\/deploys$)/],
  [
    'publish',
    /^(PUT|POST) (registry\.npmjs\.org\/[^-]|upload\.pypi\.org|crates\.io\/api\/v1\/crates\/new|rubygems\.org\/api)/,
  ],
  ['delete', /^DELETE (api\.github\.com\/)?(user|orgs\/[^/]+|users\/[^/]+)\/packages\//],
  ['delete', /^DELETE api\.(cloudflare|digitalocean|heroku|vercel|netlify|render|linode|supabase)\.com\//],
  ['delete', /^DELETE [^/]*\b(amazonaws\.com|googleapis\.com|azure\.com|machines\.dev|hetzner\.cloud|npmjs\.org)\b/],
  ['delete', /^DELETE [^/]*\bprod(uction)?\b/],
]

const MUTATIONS: [ActionKind, RegExp][] = [
  ['delete', /\b(deleteRef|deletePackageVersion|deleteBranchProtectionRule|deleteEnvironment|archiveRepository)\s*\(/],
  ['push-default', /\b(mergeBranch|updateRefs?)\s*\(/],
]

export function apiFindings(request: HttpRequest, local: Repository): Finding[] {
  if (request.url.length > LONGEST_URL) return []
  const finding = /(^|\/)graphql$/.test(request.url)
    ? graphqlFinding(request, local)
    : (repositoryFinding(request, local) ?? serviceFinding(request))
  return finding ? [{ ...finding, unresolved: finding.unresolved || !request.known }] : []
}

function serviceFinding({ method, url }: HttpRequest): Finding | undefined {
  const target = `${method} ${url}`
  const [kind] = SERVICE_ROUTES.find(([, route]) => route.test(target)) ?? []
  return kind && { kind, target, summary: `send ${target}`, why: `That request is a ${kind} on a hosted service.` }
}

function graphqlFinding({ body }: HttpRequest, local: Repository): Finding | undefined {
  if (!/\bmutation\b/.test(body)) return undefined
  const merge =
    /\b(mergePullRequest|enablePullRequestAutoMerge|enqueuePullRequest|mergeRequestAccept)\s*\((\s|\\n)*input\b/.exec(
      body,
    )?.[1]
  const id = ['pullRequestId', 'refId', 'iid', 'id'].map((name) => fieldOf(body, name)).find(Boolean)
  if (merge) {
    const host = merge === 'mergeRequestAccept' ? 'gitlab' : 'github'
    const method = `--${fieldOf(body, 'mergeMethod')?.toLowerCase() ?? 'merge'}`
    const rest = [...(host === 'github' ? [method] : []), ...(merge.startsWith('en') ? ['--auto'] : [])]
    return mergeFinding({ host, selector: id ?? 'unknown', head: fieldOf(body, 'expectedHeadOid'), rest }, local)
  }
  for (const [kind, mutation] of MUTATIONS) {
    const name = mutation.exec(body)?.[1]
    const target = `${name} ${id ?? 'unknown'}`
    if (name)
      return { kind, target, summary: `run ${target}`, unresolved: true, why: 'The mutation changes the remote.' }
  }
  return undefined
}

function repositoryFinding(request: HttpRequest, local: Repository): Finding | undefined {
  const { method, url, body } = request
  // A variable may stand for "owner/name" as a whole, or for everything up to the route.
  const [, gitlab, github, path = ''] =
    /(?:^|\/)(?:projects\/([^/]+)|repos\/(\$[^/]+(?=\/(?:pulls|git|releases|merges)\b|$)|[^/]+\/[^/]+))(?:\/(.*))?$/.exec(
      url,
    ) ??
    /^()(\$.*?)\/((?:pulls|merge_requests)\/[^/]+\/merge)$/.exec(url) ??
    []
  const written = (gitlab || github)?.replace(/%2f/gi, '/').toLowerCase()
  if (!written || (gitlab && !/^projects\/|api\/v4\/|^\$/.test(url))) return undefined
  const repo = /[{$:]/.test(written) ? undefined : written
  const name = repo ?? local.hostedName() ?? written
  const route = `${method} ${path}`

  const [, noun, selector] = /^(?:PUT|POST) (pulls|merge_requests)\/(.+)\/merge$/.exec(route) ?? []
  if (selector) {
    const host = noun === 'pulls' ? 'github' : 'gitlab'
    const options = {
      squash: '--squash',
      should_remove_source_branch: '--remove-source-branch',
      auto_merge: '--auto-merge',
    }
    const chosen = Object.entries(options).flatMap(([field, flag]) => (fieldOf(body, field) === 'true' ? [flag] : []))
    const rest = host === 'github' ? [`--${fieldOf(body, 'merge_method') ?? 'merge'}`] : chosen
    const number = /^\d+$/.test(selector) ? selector : undefined
    return mergeFinding({ host, repo, number, selector, head: fieldOf(body, 'sha'), rest }, local)
  }

  const ref = refChangedBy(route, body, local)
  if (ref) {
    const forced = fieldOf(body, 'force') === 'true'
    const finding = refUpdateFinding({
      remote: name === local.hostedName() || !repo ? 'origin' : name,
      ref,
      sent: method === 'DELETE' && !/contents|files/.test(path) ? undefined : (fieldOf(body, 'head') ?? 'a commit'),
      forced,
      protected: ref.includes('$') || local.isProtected(ref.replace('refs/heads/', '')),
    })
    return finding && { ...finding, flags: forced ? ['--force'] : [], unresolved: ref.includes('$') }
  }

  const [kind, , does] = REPOSITORY_ROUTES.find(([, pattern]) => pattern.test(route)) ?? []
  if (!kind) return undefined
  const tag = kind === 'release' ? fieldOf(body, 'tag_name') : undefined
  const subject = route === 'POST releases' || !path ? name : `${name}/${path}`
  const target = tag
    ? releaseTarget(name, tag, fieldOf(body, 'draft') === 'true', fieldOf(body, 'target_commitish'))
    : subject
  return { kind, target, summary: `${does} ${subject}${tag ? ` (${tag})` : ''}`, why: `That API call is a ${kind}.` }
}

function refChangedBy(route: string, body: string, local: Repository): string | undefined {
  const [, space, name] = /^(?:PATCH|DELETE) (?:git\/refs|repository)\/(heads|branches|tags)\/(.+)/.exec(route) ?? []
  if (name) return `refs/${space === 'tags' ? 'tags' : 'heads'}/${name.replace(/%2f/gi, '/')}`
  if (route === 'POST git/refs') return fieldOf(body, 'ref')
  if (route === 'POST repository/tags') return `refs/tags/${fieldOf(body, 'tag_name') ?? '$TAG'}`
  if (route === 'POST merges') return `refs/heads/${fieldOf(body, 'base') ?? '$BASE'}`
  if (!/^(PUT|POST|DELETE) (contents\/|repository\/(files\/|commits$)|merge-upstream$)/.test(route)) return undefined
  return `refs/heads/${fieldOf(body, 'branch') ?? (local.defaultBranch('origin')) ?? 'main'}`
}

const releaseTarget = (repo: string, tag: string, draft: boolean, commit: string | undefined): string =>
  `${repo} ${draft ? 'draft ' : ''}release ${tag}${commit ? ` at ${commit}` : ''}`

/** Names what gh or glab acts on as the API's routes do, so that both ways are one action. */
export function hostedIdentity({ program, args }: Invocation, local: Repository): Partial<Finding> {
  if (program !== 'gh' && program !== 'glab') return {}
  const options = parseOptions(args, '-R -t -n -F -N -r --repo --title --notes --notes-file --target --ref --name')
  const [group, verb, name] = textsOf(options.operands)
  const named = group === 'repo' ? name : options.value('-R', '--repo')?.text
  const repo = named ? hostedNameOf(named) : local.hostedName()
  if (repo && group === 'repo' && verb === 'delete') return { target: repo, summary: `delete the repository ${repo}` }
  if (!repo || group !== 'release' || verb !== 'create' || !name) return {}
  const commit = options.value('--target', '-r', '--ref')?.text
  const target = releaseTarget(repo, name, options.has('-d', '--draft'), commit)
  return { target, summary: `create ${target}` }
}
