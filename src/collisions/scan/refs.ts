import { existsSync } from 'node:fs'
import { join } from 'node:path'
import type { Checkout } from '../../base/git.ts'
import type { GitConfig } from './config.ts'
import { fingerprintOf, textOf } from './disk.ts'
import { mainRemote } from './identity.ts'
import { gitOutput } from './private-git.ts'
import { Recent } from './recent.ts'
import type { Operation } from './types.ts'

interface Ref {
  /** The full name, after following symbolic refs. */
  name: string
  commit?: string
}

export interface Head {
  branch?: string
  commit?: string
  operation?: Operation
  /** The commit that holds the worktree's committed work. During a rebase, HEAD holds only part of it. */
  work?: string
}

export interface Tip {
  branch: string
  commit: string
  remote: boolean
}

const OPERATION_MARKERS: [string, Operation][] = [
  ['rebase-merge', 'rebase'],
  ['rebase-apply', 'rebase'],
  ['MERGE_HEAD', 'merge'],
  ['CHERRY_PICK_HEAD', 'cherry-pick'],
  ['REVERT_HEAD', 'revert'],
  ['BISECT_LOG', 'bisect'],
]
const USUAL_DEFAULTS = ['main', 'master', 'trunk', 'develop']
const MAX_SYMBOLIC_DEPTH = 5

const answers = new Recent<string>(5000)

/** A commit id, `ref: NAME`, or `''`. Starts a process only in a reftable repository whose tables have changed. */
async function rawRef({ root, gitDir, commonDir }: Checkout, name: string): Promise<string> {
  const home = name === 'HEAD' ? gitDir : commonDir
  const tables = textOf(join(home, 'reftable/tables.list'))
  if (tables !== undefined) {
    return answers.obtain([home, name, tables].join(), () =>
      gitOutput(root, ['symbolic-ref', '-q', name])
        .then((target) => `ref: ${target}`)
        .catch(() => gitOutput(root, ['rev-parse', '-q', '--verify', name]))
        .catch(() => ''),
    )
  }
  const packed = join(commonDir, 'packed-refs')
  return (
    textOf(join(home, name)) ??
    answers.obtain([packed, name, fingerprintOf(packed)].join(), async () => {
      const text = textOf(packed) ?? ''
      const end = text.indexOf(` ${name}\n`)
      return end < 0 ? '' : text.slice(text.lastIndexOf('\n', end) + 1, end)
    })
  )
}

async function readRef(checkout: Checkout, name: string, depth = 0): Promise<Ref> {
  const raw = (await rawRef(checkout, name)).trim()
  if (raw.startsWith('ref: ') && depth < MAX_SYMBOLIC_DEPTH) return readRef(checkout, raw.slice(5), depth + 1)
  return { name, commit: /^[0-9a-f]{40,64}$/.test(raw) ? raw : undefined }
}

export async function readHead(checkout: Checkout): Promise<Head> {
  const { name, commit } = await readRef(checkout, 'HEAD')
  const [marker, operation] = OPERATION_MARKERS.find(([file]) => existsSync(join(checkout.gitDir, file))) ?? []
  const noted = (file: string) => marker && textOf(join(checkout.gitDir, marker, file))?.trim()
  const branch = /^refs\/heads\/(.+)/.exec(noted('head-name') ?? name)?.[1]
  return { branch, commit, operation, work: noted('orig-head') ?? commit }
}

/** The default branch as this clone knows it: the remote's copy, then its own, where they exist. */
export async function defaultTips(checkout: Checkout, config: GitConfig): Promise<Tip[]> {
  const remote = mainRemote(config)
  const prefix = `refs/remotes/${remote}/`
  const declared = remote && (await readRef(checkout, `${prefix}HEAD`)).name.slice(prefix.length)
  for (const branch of [declared, ...USUAL_DEFAULTS, config.get('init.defaultbranch')]) {
    if (!branch || branch === 'HEAD') continue
    const theirs = remote && (await readRef(checkout, prefix + branch)).commit
    const ours = (await readRef(checkout, `refs/heads/${branch}`)).commit
    const tips: Tip[] = []
    if (theirs) tips.push({ branch: `${remote}/${branch}`, commit: theirs, remote: true })
    if (ours) tips.push({ branch, commit: ours, remote: false })
    if (tips.length) return tips
  }
  return []
}
