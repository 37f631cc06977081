import { shellWord } from '../../base/text.ts'
import { type Invocation, isCertain, parseOptions } from '../../shell/index.ts'
import type { Finding } from './finding.ts'
import { hostedNameOf, type Repository } from './repository.ts'
import type { MergeDetail } from './types.ts'

const HOSTS = {
  github: { command: ['gh', 'pr', 'merge'], pin: '--match-head-commit', mark: '#', noun: 'pull request' },
  gitlab: { command: ['glab', 'mr', 'merge'], pin: '--sha', mark: '!', noun: 'merge request' },
}

const CLIS = {
  gh: {
    host: 'github',
    valued: '-R -b -F -t -A --repo --body --body-file --subject --author-email --match-head-commit',
    long: { '-s': '--squash', '-m': '--merge', '-r': '--rebase', '-d': '--delete-branch' },
  },
  glab: {
    host: 'gitlab',
    valued: '-R -m --repo --message --squash-message --sha',
    long: { '-s': '--squash', '-r': '--rebase', '-d': '--remove-source-branch' },
  },
} satisfies Record<string, { host: MergeDetail['host']; valued: string; long: Record<string, string> }>

const ESCALATING = new Map([
  ['--admin', '--admin'],
  ['--auto', '--auto'],
  ['--auto-merge', '--auto'],
  ['--when-pipeline-succeeds', '--auto'],
  ['--delete-branch', '--delete-branch'],
  ['--remove-source-branch', '--delete-branch'],
])

export interface MergeCall extends Omit<MergeDetail, 'pinned'> {
  /** What picks the request when no number does: a branch, a node id, an unknown word. */
  selector?: string
  /** The other arguments of the same merge as a gh or glab command. */
  rest: string[]
  /** Those of them that the shell must still expand. */
  expanded?: string[]
}

/** `local` is the repository that the call falls back on when it names none. */
export function mergeFinding({ selector, rest, expanded = [], ...detail }: MergeCall, local: Repository): Finding {
  const { command, pin, mark, noun } = HOSTS[detail.host]
  const repo = detail.repo ?? local.hostedName()
  const target = `${repo ?? ''}${mark}${detail.number ?? selector ?? 'current-branch'}`
  const flags = rest.flatMap((text) => ESCALATING.get(text) ?? [])
  return {
    kind: 'merge',
    summary: `merge ${noun} ${target}${flags.includes('--auto') ? ' as soon as its checks allow' : ''}`,
    target,
    flags,
    unresolved: detail.number === undefined,
    afterCommit: local.pushed,
    why: `It merges a ${noun}.`,
    merge: {
      ...detail,
      pinned: (inRepo, number, head) =>
        [...command, number, '--repo', inRepo, ...rest, pin, head]
          .map((word) => (expanded.includes(word) ? `"${word}"` : shellWord(word)))
          .join(' '),
    },
  }
}

/** `gh pr merge` and `glab mr merge`. */
export function cliMergeCall({ program, args, env }: Invocation): MergeCall | undefined {
  if (program !== 'gh' && program !== 'glab') return undefined
  const { host, valued, long } = CLIS[program]
  const { pin, command } = HOSTS[host]
  const options = parseOptions(args, valued)
  const [group, verb, selected] = options.operands
  if (group?.text !== command[1] || !/^(merge|accept)$/.test(verb?.text ?? '')) return undefined
  if (options.has('--disable-auto', '--help', '-h')) return undefined

  const [, address, numbered] =
    /^(?:(https?:.*?)\/(?:pull|-\/merge_requests)\/|[#!]?)(\d+)(?:\/\w*)?$/.exec(selected?.text ?? '') ?? []
  const named = options.value('-R', '--repo') ?? env.changes.get('GH_REPO')
  const repo = address ?? named?.text
  const head = options.value(pin)
  const rest = options.given
    .filter(([name]) => !['-R', '--repo', pin].includes(name))
    .flatMap(([name, value]) => {
      const spelled = (long as Record<string, string>)[name] ?? name
      if (!value || value.text === 'true') return [spelled]
      return name.startsWith('--') ? [`${name}=${value.text}`] : [name, value.text]
    })
  return {
    host,
    repo: repo && (address || named?.known ? hostedNameOf(repo) : undefined),
    number: selected?.known ? numbered : undefined,
    head: head && isCertain(head) ? head.text : undefined,
    selector: selected?.text,
    expanded: rest.filter((text) =>
      args.some((word) => !word.known && (text.endsWith(word.text) || word.text.endsWith(text))),
    ),
    rest,
  }
}
