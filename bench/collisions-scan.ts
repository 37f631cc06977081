import { copyFileSync, mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { monitorEventLoopDelay } from 'node:perf_hooks'
import { findCheckout, git } from '../src/base/git.ts'
import { createScanner, type Hint } from '../src/collisions/scan/index.ts'
import { gitOutput } from '../src/collisions/scan/private-git.ts'
import { countProcesses } from '../src/collisions/scan/testing/processes.ts'
import { text } from '../src/collisions/scan/testing/project.ts'
import { replay } from '../src/collisions/scan/testing/replay.ts'
import { gitIn, scratch, writeFiles } from '../src/testing/scratch.ts'
import { median, repeated, timed } from './figures.ts'

interface Row {
  measure: string
  value: number
  unit: string
  baseline?: string
  target?: string
}

const HISTORIES = 200
const ROUNDS = 5
const SHARED = 'src/shared.js'

/** Every worktree edits a line of its own in one file, so each pair needs a real merge and none conflicts. */
const shared = (changes: Record<number, string>) =>
  Array.from({ length: 200 }, (_, at) => `${changes[at] ?? `row ${at}`}\n`).join('')
const fileName = (n: number) => `src/part${n % 20}/unit${Math.floor(n / 1000)}/file${n}.js`

const typical = async (measure: (round: number) => Promise<number>, rounds = ROUNDS) =>
  Math.round(median(await repeated(rounds, measure)))

/** Dirty worktrees of one packed repository. Every other one also has a commit of its own. */
async function makeWorktrees(dir: string, count: number, files: number): Promise<string[]> {
  const main = join(dir, 'main')
  gitIn(dir, 'init', '-q', '-b', 'main', main)
  const entry = (path: string, content: string) => `M 100644 inline ${path}\ndata ${content.length}\n${content}\n`
  const entries = Array.from({ length: files - 1 }, (_, n) => entry(fileName(n), text({ 1: `file ${n}` })))
  const input = `commit refs/heads/main\ncommitter Dev <dev@example.com> 1 +0000\ndata 0\n${entries.join('')}${entry(SHARED, shared({}))}`
  await gitOutput(main, ['fast-import', '--quiet'], { input })
  const roots = Array.from({ length: count }, (_, n) => join(dir, `w${String(n).padStart(2, '0')}`))
  for (const root of roots) gitIn(main, 'worktree', 'add', '-q', root)
  for (const [n, root] of roots.entries()) {
    writeFiles(root, { [fileName(n)]: text({ 2: 'own work' }) })
    if (n % 2) gitIn(root, 'commit', '-qam', 'Work')
    writeFiles(root, { [SHARED]: shared({ [n * 4]: `from ${n}` }), [`src/new${n}.js`]: 'new\n' })
    gitIn(root, 'status', '--short')
  }
  return roots
}

/** The same question put to git directly: a private index and object folder, and one batch of merges. */
function plainGit(dir: string, roots: string[]) {
  const objects = join(dir, 'plain')
  mkdirSync(objects)
  const borrowed = join(findCheckout(roots[0]).commonDir, 'objects')
  const env = {
    GIT_OBJECT_DIRECTORY: objects,
    GIT_ALTERNATE_OBJECT_DIRECTORIES: borrowed,
    GIT_INDEX_FILE: join(dir, 'index'),
  }
  const commits = new Map<string, string>()
  return async (changed: string[]) => {
    for (const root of changed) {
      const ask = async (...args: string[]) => (await git(root, args, { env })).stdout.trim()
      copyFileSync(join(findCheckout(root).gitDir, 'index'), env.GIT_INDEX_FILE)
      await ask('add', '-A')
      commits.set(root, await ask('commit-tree', await ask('write-tree'), '-p', 'HEAD', '-m', 'Snapshot'))
    }
    const pairs = roots.flatMap((a, at) => roots.slice(at + 1).map((b) => [a, b]))
    const lines = pairs
      .filter((pair) => pair.some((root) => changed.includes(root)))
      .map(([a, b]) => `${commits.get(a)} ${commits.get(b)}\n`)
    await git(roots[0], ['merge-tree', '--stdin'], { env, input: lines.join('') })
  }
}

async function scanning(count: number, files: number, targets: { cold?: string; edit?: string }): Promise<Row[]> {
  const dir = scratch()
  const roots = await makeWorktrees(dir, count, files)
  const label = `${count} worktrees of ${files.toLocaleString('en')} files`
  const plain = plainGit(dir, roots)
  const delay = monitorEventLoopDelay({ resolution: 1 })
  let scanner
  const cold = await typical((round) => {
    scanner = createScanner({ storeDir: join(dir, `store${round}`) })
    delay.enable()
    return timed(() => scanner.scan(roots))
  }, 3)
  delay.disable()
  const plainCold = await typical(() => timed(() => plain(roots)), 3)

  let edits = 0
  const edit = () => writeFiles(roots[0], { [SHARED]: shared({ 4: `clash ${edits++}` }) })
  const afterEdit = (job: () => Promise<unknown>) =>
    typical(() => {
      edit()
      return timed(job)
    })
  const rescan = (hint: Hint) => async () => {
    const { findings, problems } = await scanner.scan(roots, new Map([[roots[0], hint]]))
    if (findings.length !== 1 || problems.length) throw new Error(`Expected one conflict: ${JSON.stringify(problems)}`)
  }
  const [hinted, unhinted] = [await afterEdit(rescan([SHARED])), await afterEdit(rescan('all'))]
  const baseline = `plain git ${await afterEdit(() => plain([roots[0]]))} ms`
  const idle = await countProcesses(() => scanner.scan(roots))
  rmSync(dir, { recursive: true })
  return [
    { measure: `Edit → conflict known, ${label}`, value: hinted, unit: 'ms', baseline, target: targets.edit },
    { measure: `Shell command → conflict known, ${label}`, value: unhinted, unit: 'ms', baseline },
    {
      measure: `Cold scan, ${label}`,
      value: cold,
      unit: 'ms',
      baseline: `plain git ${plainCold} ms`,
      target: targets.cold,
    },
    {
      measure: `Event loop delay p99 in a cold scan, ${label}`,
      value: Math.round(delay.percentile(99) / 1e6),
      unit: 'ms',
    },
    { measure: `Git processes while nothing changes, ${label}`, value: idle, unit: 'processes', target: '0' },
  ]
}

async function verdicts(): Promise<Row[]> {
  const dir = scratch()
  const scanner = createScanner({ storeDir: join(dir, 'store') })
  const replays = []
  for (let seed = 0; seed < HISTORIES; seed++) replays.push(await replay(scanner, join(dir, String(seed)), seed))
  rmSync(dir, { recursive: true })
  return [true, false].map((real) => {
    const group = replays.filter((one) => one.real === real)
    return {
      measure: `${real ? 'Conflicts missed' : 'False conflicts'}, ${HISTORIES} generated histories`,
      value: group.filter(({ predicted }) => predicted !== real).length,
      unit: 'merges',
      baseline: `git merge: ${group.length} ${real ? 'conflict' : 'are clean'}`,
      target: '0',
    }
  })
}

export async function run(): Promise<Row[]> {
  return [
    ...(await verdicts()),
    ...(await scanning(20, 1000, { edit: '200 ms', cold: '1,000 ms' })),
    ...(await scanning(50, 1000, {})),
    ...(await scanning(2, 50_000, {})),
  ]
}
