import { symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { makeRepo, scratch, writeFiles } from '../../testing/scratch.ts'
import { makeShop } from './fixtures/shop.ts'

const shop = makeShop()

test('a delete shows only the resolved paths that are held', async () => {
  const paths = [join(shop.home, 'a'), join(shop.home, 'b')]
  expect(await shop.classify('cd ~ && rm -rf "$HOME/b" a /tmp/x code/shop/dist')).toMatchObject([
    { kind: 'delete', paths, summary: `delete ${paths.join(', ')} recursively`, unresolved: false },
  ])
})

test('a link out of the checkout is free to remove, and what lies behind it is not', async () => {
  writeFiles(shop.home, { 'data/keep': '' })
  symlinkSync(join(shop.home, 'data'), join(shop.cwd, 'data'))
  expect(await shop.kinds('rm -rf data')).toEqual([])
  for (const path of ['data/', 'data/*', 'data/keep'])
    expect(await shop.kinds(`rm -rf ${path}`), path).toEqual(['delete'])
})

test('a checkout in a temporary folder keeps itself, its history and its siblings', async () => {
  const parent = scratch()
  const cwd = makeRepo(undefined, join(parent, 'shop'))
  makeRepo(undefined, join(parent, 'docs'))
  for (const path of ['.', '.git', '..', '../docs', '../sh*', '~']) {
    expect(await shop.kinds(`rm -rf ${path}`, { cwd }), path).toEqual(['delete'])
  }
  expect(await shop.kinds('rm -rf dist ../scratch', { cwd })).toEqual([])
})

test('a session outside any checkout may clean inside one, and not delete it', async () => {
  for (const cwd of [shop.home, join(shop.home, 'code')]) {
    expect(await shop.kinds('rm -rf ~/code/shop/dist', { cwd })).toEqual([])
    expect(await shop.kinds('rm -rf ~/code/shop', { cwd })).toEqual(['delete'])
    expect(await shop.kinds('rm -rf ~/Documents', { cwd })).toEqual(['delete'])
  }
})

test('an unknown path is held unless its start keeps it somewhere harmless', async () => {
  expect(await shop.classify('rm -rf "$X"')).toMatchObject([{ kind: 'delete', unresolved: true }])
  expect(await shop.kinds('rm -rf "$PWD/$X"')).toEqual(['delete'])
  expect(await shop.kinds('rm -rf "dist/$X" "/tmp/run-$X"; rm "$X"')).toEqual([])
})
