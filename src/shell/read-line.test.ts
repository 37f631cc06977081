import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeRepo, scratch } from '../testing/scratch.ts'
import { fileEffectsOf, gitCallOf, invocationsOf, sourcesOf, textsOf } from './index.ts'

const home = scratch()
const cwd = makeRepo({
  'package.json': JSON.stringify({
    workspaces: ['packages/*'],
    scripts: {
      preship: 'see pre',
      ship: 'see ship',
      postship: 'see post',
      postversion: 'see version',
      loop: 'npm run loop',
    },
  }),
  'packages/api/package.json': JSON.stringify({ name: '@acme/api', scripts: { ship: 'see "api in $PWD"' } }),
  'tool.sh':
    '#!/bin/bash\nif [ "$1" = -n ]; then see dry; exit 0; fi\ncase $1 in a) see a;; *) see other "$(dirname "$0")";; esac\n',
  'tool.py': '#!/usr/bin/env python3\nsee\n',
  Makefile: 'TO ?= dev\nall: build\nbuild:\n\t@see build\nship: build\n\tsee ship $(TO) \\\n\t  $@\n',
})
const read = (command) => invocationsOf(command, { cwd, home, env: { KNOWN: 'yes' } })
const last = (command) => read(command).at(-1)
/** The arguments of every call of `see`, a program that stands for any. */
const seen = (command) =>
  read(command).flatMap(({ program, args }) => (program === 'see' ? textsOf(args).join('|') : []))

test.each([
  [`see "a b" 'c'd e\\ f $'g\\n' ""`, ['a b|cd|e f|g\n|']],
  ['A="x y"; see $A "$A" $KNOWN ~/z "~"', [`x|y|x y|yes|${home}/z|~`]],
  ['A=(x "y z"); A+=(w); see "${A[@]}" ${A[1]}', ['x|y z|w|y|z']],
  ['F=a/b.tar.gz; see ${F##*/} ${F%.*} ${NONE:-d}', ['b.tar.gz|a/b.tar|d']],
  ['see a{1..2}{x,y}', ['a1x|a1y|a2x|a2y']],
  ['A=1; (A=2); A=3 true; echo | A=4; see $A', ['1']],
  ["A=1; export B=2; bash -c 'see $A $B $1' zero one", ['$A|2|one']],
  ['if x; then A=1; else A=2; fi; see $A', ['$A']],
  ['for n in 1 2; do see $n; done', ['1', '2']],
  [`printf '%s\\n' 1 2 | while read n; do see $n; done`, ['1', '2']],
  ['f() { shift; see "$@"; }; g() { see never; }; f 1 2 3', ['2|3']],
  [`trap 'see $A' EXIT; A=late; see first`, ['first', 'late']],
  ['echo a b | xargs see; echo c | xargs -I@ see x@', ['a|b', 'xc']],
  ['find src -name "*.ts" -exec see {} \\;', ['src/**/*.ts']],
  ['parallel see {} ::: 1 2', ['1', '2']],
  ['sudo -u x nice -n 1 uv run --with y python -m see 1', ['1']],
  ['pnpm dlx see@latest 1; bundle exec see 2; yarn see 3; command -v see', ['1', '2', '3']],
  [`node -e "require('child_process').execSync('see 1'); console.log('execSync(\\"see 2\\")')"`, ['1']],
  ['cat <<EOF\nsee data $(see code)\nEOF', ['code']],
  ['npm run ship -- --x; yarn ship', ['pre', 'ship|--x', 'post', 'pre', 'ship', 'post']],
  ['npm version patch; npm run loop', ['version']],
  ['pnpm --filter api ship', [`api in ${cwd}/packages/api`]],
  ['./tool.sh -n; bash tool.sh a; ./tool.sh b; ./tool.py', ['dry', 'a', 'other|.']],
  ['./tool.sh "$X"', ['dry', 'a', 'other|.']],
  ['echo "see new" > tool.sh; sh tool.sh', ['new']],
  ['make; make -n ship; make ship TO=prod', ['build', 'build', 'ship|prod|ship']],
])('%s', (command, expected) => {
  expect(seen(command)).toEqual(expected)
})

test.each([
  ['cd packages; cd api; x', join(cwd, 'packages/api')],
  ['cd /a; cd /b; cd -; x', '/a'],
  ['pushd /a; pushd /b; popd; x', '/a'],
  ['(cd /a); cd /b & x', cwd],
  ['cd /a || exit 1; x', '/a'],
  ['cd; x', home],
  ['env -C /a x', '/a'],
  ['cd packages && cd "$(git rev-parse --show-toplevel)" && x', cwd],
  ['cd "$WHERE"; x', undefined],
  ['if y; then cd /a; fi; x', undefined],
  ['ssh host x', undefined],
])('%s runs in %s', (command, expected) => {
  expect(last(command).cwd).toBe(expected)
})

test('an unknown word keeps its source text, its resolved start and its origin', () => {
  const [word] = last('P=$(pgrep x | head -1); kill "pid-$P"').args
  expect(word).toMatchObject({ known: false, text: 'pid-$(pgrep x | head -1)', head: 'pid-' })
  expect(sourcesOf(word).map(({ program }) => program)).toEqual(['head', 'pgrep'])
})

test('what mktemp prints is a stand-in in the temporary folder', () => {
  const [word] = last('x "$(mktemp -d)/a"').args
  expect(word).toMatchObject({ text: '/tmp/tmp.XXXXXXXXXX/a', assumed: true, from: [{ program: 'mktemp' }] })
})

test("a file's content never enters a word", () => {
  expect(last('x "$(cat tool.py)"').args).toMatchObject([{ known: false }])
})

test('an invocation knows its environment, input, loop and starter', () => {
  const invocation = last('while y; do A=1 env -u B x <<< text; done')
  expect([...invocation.env.changes.keys()]).toEqual(['A', 'B'])
  expect(invocation).toMatchObject({
    inLoop: true,
    stdin: { text: { text: 'text' } },
    parent: { program: 'env', opens: 'command' },
  })
})

test("git's call is found behind global options and aliases", () => {
  const calls = read('git -C packages -c alias.co="checkout -q" -C api --no-pager co main').map(gitCallOf)
  expect(calls).toMatchObject([
    undefined,
    { subcommand: 'checkout', args: [{ text: '-q' }, { text: 'main' }], dir: join(cwd, 'packages/api') },
  ])
})

test.each([
  ['x > a 2>> b < c 2>&1 >/dev/null', ['write a', 'write b']],
  ['> a', ['write a']],
  ['{ x; } > a', ['write a']],
  ['x | sudo tee -a a b', ['write a', 'write b']],
  [`sed -i '' -e s/x/y/ a; sed -i.bak s/x/y/ b; sed s/x/y/ c`, ['write a', 'write b']],
  ['perl -pi -e s/x/y/ a', ['write a']],
  ['mv a packages', ['move a', 'write packages/a']],
  ['cp a b; install -m 644 a c; ln -s a d', ['write b', 'write c', 'write d']],
  ['cd packages && rm -f a ../b', ['remove packages/a', 'remove b']],
  ['truncate -s 0 a; dd if=x of=b; touch -d now c', ['write a', 'write b', 'write c']],
  ['find . -name "*.o" -delete', ['remove **/*.o']],
  ['rm "$X"', ['remove undefined']],
])('%s changes %j', (command, expected) => {
  const effects = read(command).flatMap(fileEffectsOf)
  expect(effects.map(({ effect, path }) => `${effect} ${path?.slice(cwd.length + 1)}`)).toEqual(expected)
})
