import { createHash } from 'node:crypto'
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from 'node:fs'
import { basename, join } from 'node:path'
import { build, transform } from 'esbuild'

const sources = ['src', 'skills', 'scripts']
  .flatMap((folder) => readdirSync(folder, { recursive: true, withFileTypes: true }))
  .filter((entry) => entry.isFile() && !/\.test\.ts$|\.jsonl$/.test(entry.name))
  .map((entry) => join(entry.parentPath, entry.name))
const hash = createHash('sha256')
for (const file of [...sources.sort(), 'package.json', 'package-lock.json'])
  hash.update(file).update(readFileSync(file))
const digest = hash.digest('hex')

// A new build restarts the daemon, so unchanged sources keep the build that they have.
if (existsSync('dist/sources') && readFileSync('dist/sources', 'utf8') === digest) process.exit()

const out = `node_modules/.cache/rostrum/dist-${process.pid}`
const id = `${JSON.parse(readFileSync('package.json', 'utf8')).version}+${Date.now()}`
const common = { bundle: true, logLevel: 'error', target: 'es2023', define: { BUILD_ID: JSON.stringify(id) } } as const
mkdirSync(out, { recursive: true })

// The CLI must start fast. Only ES modules can be split into lazy chunks, but CommonJS loads sooner, so the chunks are
// split first and converted after.
const { outputFiles } = await build({
  ...common,
  entryPoints: { cli: 'src/cli/main.ts', daemon: 'src/daemon/main.ts' },
  platform: 'node',
  format: 'esm',
  splitting: true,
  mainFields: ['module', 'main'],
  outExtension: { '.js': '.cjs' },
  outdir: out,
  write: false,
})
for (const { path, text } of outputFiles) {
  const { code } = await transform(text, {
    format: 'cjs',
    minifyWhitespace: true,
    lineLimit: 200,
    supported: { 'dynamic-import': false },
    define: { 'import.meta.filename': '__filename', 'import.meta.dirname': '__dirname' },
  })
  writeFileSync(join(out, basename(path)), code, { mode: text.startsWith('#!') ? 0o755 : 0o644 })
}

await build({
  ...common,
  entryPoints: { app: 'src/web/main.tsx' },
  format: 'esm',
  minify: true,
  outdir: join(out, 'web'),
})
await build({
  ...common,
  entryPoints: { 'claude-mod': 'src/engines/claude/mod/register.ts' },
  format: 'esm',
  external: ['./site.js'],
  outdir: out,
})
for (const engine of readdirSync('src/engines')) {
  const entry = `src/engines/${engine}/plugin/index.ts`
  if (existsSync(entry))
    await build({
      ...common,
      entryPoints: [entry],
      platform: 'node',
      format: 'esm',
      outfile: join(out, `${engine}-plugin.mjs`),
    })
}
cpSync('src/web/static', join(out, 'web'), { recursive: true })
cpSync('skills', join(out, 'skills'), { recursive: true })
writeFileSync(join(out, 'sources'), digest)
rmSync('dist', { recursive: true, force: true })
renameSync(out, 'dist')
