import { basename, resolve } from 'node:path'
import { isFolder } from './disk.ts'
import { parseFind } from './find.ts'
import { type Options, parseOptions } from './options.ts'
import type { Invocation, Word } from './types.ts'
import { joinWords, literal, pathOf, sliceWord, sourcesOf } from './word.ts'

export interface FileEffect {
  /** `move` takes the file away from this path, and a `write` says where it goes. */
  effect: 'write' | 'remove' | 'move'
  /** Absolute, with symlinks left alone. A pattern when `word.glob`; undefined when it cannot be resolved. */
  path: string | undefined
  word: Word
  /** It reaches everything under the path. */
  recursive: boolean
}

type Change = [effect: FileEffect['effect'], words: Word[], recursive?: boolean]

interface Tool {
  programs: string
  /** The options that take a value. */
  valued?: string
  changes(options: Options, invocation: Invocation): Change[]
}

const isRemote = ({ text }: Word): boolean => /^[^/]+:/.test(text)

/** The sources of a copy, a move or a link, and the paths at which they land. */
function transfer(options: Options, cwd: string | undefined): { sources: Word[]; landings: Word[] } {
  const folder = options.value('-t', '--target-directory')
  const sources = folder ? options.operands : options.operands.slice(0, -1)
  const target = folder ?? options.operands.at(-1)
  if (!target || !sources.length) return { sources: [], landings: [] }
  const path = pathOf(target, cwd)
  const intoFolder = folder || sources.length > 1 || target.text.endsWith('/') || (path && isFolder(path))
  if (!intoFolder || options.has('-T', '--no-target-directory')) return { sources, landings: [target] }
  const nameOf = (source: Word) => (source.known ? { ...literal(basename(source.text)), glob: source.glob } : source)
  return { sources, landings: sources.map((source) => joinWords([target, nameOf(source)], '/')) }
}

/** The files of an editor that takes its script as the first operand unless an option gave it. */
const editedFiles = ({ operands }: Options, hasScript: boolean): Change[] => [
  ['write', operands.filter(({ text }) => text !== '').slice(hasScript ? 0 : 1)],
]

const TOOLS: Tool[] = [
  { programs: 'rm', changes: (o) => [['remove', o.operands, o.has('-r', '-R', '--recursive')]] },
  { programs: 'rimraf del-cli trash trash-put', changes: (o) => [['remove', o.operands, true]] },
  { programs: 'unlink rmdir shred', valued: '-n -s', changes: (o) => [['remove', o.operands]] },
  {
    programs: 'find',
    changes: (_, { args }) => {
      const { deletes, found } = parseFind(args)
      return deletes ? [['remove', found, true]] : []
    },
  },
  { programs: 'tee sponge', changes: (o) => [['write', o.operands]] },
  {
    programs: 'touch truncate',
    valued: '-d -r -t -s --size --date --reference',
    changes: (o) => [['write', o.operands]],
  },
  {
    programs: 'chmod chown chgrp',
    changes: (o) => [['write', o.operands.slice(o.has('-x', '-w') ? 0 : 1), o.has('-R')]],
  },
  { programs: 'vi vim nvim nano ed ex emacs', valued: '-c -u', changes: (o) => [['write', o.operands]] },
  {
    programs: 'mv',
    valued: '-t -S --target-directory',
    changes: (options, { cwd }) => {
      const { sources, landings } = transfer(options, cwd)
      return [
        ['move', sources, true],
        ['write', landings, true],
      ]
    },
  },
  {
    programs: 'cp ln install',
    valued: '-t -S -m -o -g --target-directory --mode --owner --group',
    changes: (o, { cwd }) => [
      ['write', transfer(o, cwd).landings, o.has('-r', '-R', '-a', '--recursive', '--archive')],
    ],
  },
  {
    programs: 'rsync',
    valued: '-e -f --rsh --exclude --include --filter --exclude-from --files-from',
    changes: (options) => {
      const target = options.operands.slice(1).at(-1)
      if (!target || isRemote(target) || options.has('-n', '--dry-run')) return []
      return [[options.given.some(([name]) => name.startsWith('--delete')) ? 'remove' : 'write', [target], true]]
    },
  },
  {
    programs: 'sed gsed',
    valued: '-e -f -l --expression --file',
    changes: (o) => (o.has('-i', '--in-place') ? editedFiles(o, o.has('-e', '-f', '--expression', '--file')) : []),
  },
  {
    programs: 'perl ruby',
    valued: '-e -E -I -M',
    changes: (o) => (o.has('-i') ? editedFiles(o, o.has('-e', '-E')) : []),
  },
  {
    programs: 'awk gawk',
    valued: '-i -v -F -f',
    changes: (o) => (o.value('-i')?.text === 'inplace' ? editedFiles(o, o.has('-f')) : []),
  },
  { programs: 'yq', changes: (o) => (o.has('-i', '--inplace') ? [['write', o.operands.slice(-1)]] : []) },
  { programs: 'sd', changes: (o) => (o.has('-p', '--preview') ? [] : [['write', o.operands.slice(2)]]) },
  { programs: 'patch', valued: '-p -i -d -o', changes: (o) => [['write', o.operands.slice(0, 1)]] },
  {
    programs: 'dd',
    changes: (o) => [
      ['write', o.operands.filter(({ text }) => text.startsWith('of=')).map((word) => sliceWord(word, 3))],
    ],
  },
  { programs: 'curl sort', valued: '-o -X -H -d -u --output', changes: (o) => [['write', o.values('-o', '--output')]] },
  {
    programs: 'wget',
    valued: '-O --output-document',
    changes: (o) => [['write', o.values('-O', '--output-document')]],
  },
]

const BY_PROGRAM = new Map(TOOLS.flatMap((tool) => tool.programs.split(' ').map((name) => [name, tool] as const)))

/** The files that an invocation writes or removes, by its redirects and its arguments. Git's own are not listed. */
export function fileEffectsOf(invocation: Invocation): FileEffect[] {
  const { program, args, redirects, cwd } = invocation
  const tool = BY_PROGRAM.get(program)
  if (!tool && !redirects.length) return []
  const options = tool && parseOptions(args, tool.valued)
  const changes: Change[] = [
    ['write', redirects.filter(({ mode }) => mode !== 'read').map(({ target }) => target)],
    ...(options && !options.has('--help', '--version') ? tool.changes(options, invocation) : []),
  ]
  return changes.flatMap(([effect, words, recursive = false]) =>
    words
      .filter(({ text }) => !/^(-?|\/dev\/(null|std\w+|tty|fd\/\d+))$/.test(text))
      .map((word) => ({ effect, word, path: pathOf(word, cwd), recursive: recursive || isWalked(word) })),
  )
}

/** What `find` hands to a command covers a whole tree, even when the command takes one file at a time. */
const isWalked = (word: Word): boolean =>
  (word.glob && word.text.includes('/**/')) ||
  (!word.known && sourcesOf(word).some(({ program }) => program === 'find'))

/** A pattern that covers every path that an effect could name; undefined when not even its start is known. */
export function reachOf({ path, word }: FileEffect, cwd: string | undefined): string | undefined {
  if (path !== undefined || word.head === '' || (cwd === undefined && !word.head.startsWith('/'))) return path
  return resolve(cwd ?? '/', `${word.head.replaceAll('\0', '')}*`)
}
