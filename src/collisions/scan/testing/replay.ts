import { chmodSync, existsSync, mkdirSync, readFileSync, renameSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { git } from '../../../base/git.ts'
import { filesAt } from '../disk.ts'
import { gitOutput } from '../private-git.ts'
import type { Scanner } from '../scanner.ts'

type Random = (below: number) => number
type Edit = (root: string, file: string, random: Random) => void

function seeded(seed: number): Random {
  let state = Math.imul(seed + 1, 0x9e3779b1)
  return (below) => {
    state = (Math.imul(state, 1664525) + 1013904223) >>> 0
    return Math.floor((state / 2 ** 32) * below)
  }
}

const FILES = ['a.txt', 'b b.txt', 'lib/c.txt', 'lib/d.txt', 'lib/deep/é.txt', 'docs/f.txt', 'docs.txt']
const NEW_NAMES = ['new.txt', 'lib/new.txt', 'docs/new.txt', 'extra', 'extra/inner.txt', 'moved/new.txt']
const textFor = (name: string) =>
  Array.from({ length: 14 }, (_, line) => `${name} ${'abcdefghijklmn'[line]}\n`).join('')
const pick = <T>(list: T[], random: Random) => list[random(list.length)] as T

function vacant(root: string, name: string): string {
  mkdirSync(dirname(join(root, name)), { recursive: true })
  return join(root, name)
}

const changeLines: Edit = (_, file, random) => {
  const lines = readFileSync(file, 'utf8').split('\n')
  lines.splice(random(lines.length), random(3), ...Array.from({ length: random(3) }, () => `text ${random(4)}`))
  writeFileSync(file, lines.join('\n'))
}

const EDITS: Edit[] = [
  ...Array<Edit>(7).fill(changeLines),
  (root, _, random) => writeFileSync(vacant(root, pick(NEW_NAMES, random)), textFor(`added ${random(2)}`)),
  (root, _, random) => writeFileSync(vacant(root, pick(NEW_NAMES, random)), Buffer.from([0, random(2)])),
  (root, file, random) => renameSync(file, vacant(root, pick(NEW_NAMES, random))),
  (root, _, random) =>
    renameSync(join(root, pick(['lib', 'docs'], random)), join(root, pick(['moved', 'extra'], random))),
  (_, file) => rmSync(file),
  (_, file) => chmodSync(file, 0o755),
  (_, file, random) => {
    rmSync(file)
    if (random(2)) symlinkSync('nowhere', file)
    else writeFileSync(vacant(file, 'inner.txt'), 'inner\n')
  },
]

async function editAtRandom(root: string, random: Random): Promise<void> {
  for (let left = 1 + random(2); left > 0; left--) {
    const files = FILES.map((name) => join(root, name)).filter(existsSync)
    for await (const [path, stat] of filesAt(join(root, 'moved'))) if (stat.isFile()) files.push(path)
    try {
      pick(EDITS, random)(root, pick(files.sort(), random), random)
    } catch {
      // An earlier edit has put a file where this one needs a folder, or the like.
    }
  }
}

async function commitAll(root: string): Promise<void> {
  await gitOutput(root, ['add', '-A'])
  await gitOutput(root, ['commit', '-q', '--allow-empty', '-m', `Work in ${relative(dirname(root), root)}`])
}

/** Merges `other` into a worktree's branch, or leaves it as it was. Returns whether the merge was clean. */
async function tryMerge(root: string, other: string): Promise<boolean> {
  const { code, stdout, stderr } = await git(root, ['merge', '--no-edit', other])
  if (code === 0) return true
  if (!stdout.includes('CONFLICT')) throw new Error(stderr)
  await gitOutput(root, ['reset', '-q', '--hard'])
  return false
}

export interface Replay {
  /** Whether the scanner found a conflict while both sides were uncommitted. */
  predicted: boolean
  /** Whether `git merge` failed once both were committed. */
  real: boolean
  problems: string[]
}

/**
 * Generates a history in the empty folder `dir`. Two worktrees edit, add, delete, rename and retype files; some
 * commit or stage part of it, and some first merge each other, which leaves several merge bases.
 */
export async function replay(scanner: Scanner, dir: string, seed: number): Promise<Replay> {
  const random = seeded(seed)
  const [main, a, b] = [join(dir, 'main'), join(dir, 'a'), join(dir, 'b')]
  for (const name of FILES) writeFileSync(vacant(main, name), textFor(name))
  await gitOutput(main, ['init', '-q', '-b', 'main'])
  await commitAll(main)
  const crissCross = random(5) === 0
  for (const root of [a, b]) {
    await gitOutput(main, ['worktree', 'add', '-q', root])
    if (!crissCross && random(2)) continue
    await editAtRandom(root, random)
    await commitAll(root)
  }
  if (crissCross) {
    const before = (await gitOutput(a, ['rev-parse', 'HEAD'])).trim()
    if (await tryMerge(a, 'b')) await tryMerge(b, before)
  }
  for (const root of [a, b]) {
    await editAtRandom(root, random)
    if (random(4) === 0) await gitOutput(root, ['add', '-A'])
    await editAtRandom(root, random)
  }

  const { findings, problems } = await scanner.scan([a, b])
  await commitAll(a)
  await commitAll(b)
  return {
    predicted: findings.some(({ kind }) => kind === 'conflict'),
    real: !(await tryMerge(a, 'b')),
    problems: problems.map(({ what }) => what),
  }
}
