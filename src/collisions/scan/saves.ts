import { randomBytes } from 'node:crypto'
import { constants } from 'node:fs'
import { chmod, copyFile, mkdir, readFile, readlink, rename, rm, symlink, writeFile } from 'node:fs/promises'
import { dirname, join, relative } from 'node:path'
import { type Clock, DAY, HOUR } from '../../base/clock.ts'
import { RostrumError } from '../../base/errors.ts'
import { covers, filesAt, inside, namesIn, statOf, textOf } from './disk.ts'
import { MAX_FILE_BYTES } from './objects.ts'

export interface SavedFile {
  path: string
  /** `absent` records a deletion, which is uncommitted work too. */
  kind: 'file' | 'link' | 'absent'
  mode: number
  bytes: number
}

export interface Save {
  id: string
  root: string
  at: number
  files: SavedFile[]
}

export interface Restored {
  root: string
  /** The paths that were changed. Those that already matched are left alone. */
  paths: string[]
  /** The save that holds whatever was in the way. */
  displaced?: string
}

const KEEP_MS = 14 * DAY
const MANIFEST = 'save.json'

/** Exact copies of files. Each save is a folder of its own, with no tie to git, so it outlives its repository. */
export class Saves {
  constructor(
    private readonly dir: string,
    private readonly now: Clock,
  ) {}

  /** A folder stands for everything in it. */
  async save(root: string, paths: readonly string[]): Promise<string> {
    const wanted = paths.map((path) => relativeTo(root, path))
    const id = `s-${randomBytes(5).toString('hex')}`
    const folder = join(this.dir, id)
    await mkdir(folder, { recursive: true, mode: 0o700 })
    const files = new Map<string, SavedFile>()
    for (const path of wanted) {
      if (obstacle(root, path) || !statOf(join(root, path))) {
        files.set(path, { path, kind: 'absent', mode: 0, bytes: 0 })
        continue
      }
      for await (const [source, stat] of filesAt(join(root, path))) {
        const name = relative(root, source)
        if (files.has(name) || !(stat.isFile() || stat.isSymbolicLink())) continue
        const file: SavedFile = {
          path: name,
          kind: stat.isFile() ? 'file' : 'link',
          mode: stat.mode & 0o7777,
          bytes: stat.size,
        }
        await copy(file, source, join(folder, String(files.size)))
        files.set(name, file)
      }
    }
    const save: Save = { id, root, at: this.now(), files: [...files.values()] }
    // A save exists only once its manifest does.
    await writeFile(join(folder, 'draft'), JSON.stringify(save), { flush: true })
    await rename(join(folder, 'draft'), join(folder, MANIFEST))
    return id
  }

  /** Newest first. */
  async list(): Promise<Save[]> {
    return (await namesIn(this.dir)).flatMap((id) => this.read(id) ?? []).sort((a, b) => b.at - a.at)
  }

  /** Puts files back, all of them or those at or below `paths`, where they were or below `into`. */
  async restore(id: string, paths?: readonly string[], into?: string): Promise<Restored> {
    const save = this.read(id)
    if (!save)
      throw new RostrumError('missing', `There is no save ${id}.`, `Saves are kept for up to ${KEEP_MS / DAY} days.`)
    const root = into ?? save.root
    const wanted = paths?.map((path) => relativeTo(save.root, path)) ?? ['']
    const unknown = paths && wanted.find((one) => !save.files.some(({ path }) => covers(one, path)))
    if (unknown) throw new RostrumError('missing', `Save ${id} does not hold ${unknown}.`)

    const changes: [SavedFile, string][] = []
    for (const [index, file] of save.files.entries()) {
      const stored = join(this.dir, id, String(index))
      if (wanted.some((one) => covers(one, file.path)) && !(await matches(root, file, stored)))
        changes.push([file, stored])
    }
    const occupied = changes.map(([{ path }]) => obstacle(root, path) ?? path)
    const inTheWay = [...new Set(occupied)].filter((path) => statOf(join(root, path)))
    const displaced = inTheWay.length ? await this.save(root, inTheWay) : undefined
    for (const path of inTheWay) await rm(join(root, path), { recursive: true, force: true })
    for (const [file, stored] of changes) {
      if (file.kind === 'absent') continue
      await mkdir(dirname(join(root, file.path)), { recursive: true })
      await copy(file, stored, join(root, file.path))
    }
    return { root, paths: changes.map(([{ path }]) => path), displaced }
  }

  /** Drops old saves, then the oldest beyond `maxBytes`. Those of the last hour stay whatever their size. */
  async prune(maxBytes: number): Promise<void> {
    const drop = (id: string) => rm(join(this.dir, id), { recursive: true, force: true })
    let total = 0
    for (const { id, at, files } of await this.list()) {
      total += files.reduce((sum, { bytes }) => sum + bytes, 0)
      if (this.now() - at > (total <= maxBytes ? KEEP_MS : HOUR)) await drop(id)
    }
    for (const id of await namesIn(this.dir)) {
      const abandoned = !this.read(id) && this.now() - Number(statOf(join(this.dir, id))?.mtimeMs) > HOUR
      if (abandoned) await drop(id)
    }
  }

  private read(id: string): Save | undefined {
    const manifest = /^s-\w+$/.test(id) ? textOf(join(this.dir, id, MANIFEST)) : undefined
    return manifest ? JSON.parse(manifest) : undefined
  }
}

function relativeTo(root: string, path: string): string {
  const result = inside(root, path)
  if (result === undefined) throw new RostrumError('usage', `${path} is not inside ${root}.`)
  return result
}

/** A file or link that stands where `path` needs a folder. Going through a link would reach outside the root. */
function obstacle(root: string, path: string): string | undefined {
  const names = path.split('/')
  const parents = names.slice(1).map((_, depth) => names.slice(0, depth + 1).join('/'))
  return parents.find((parent) => statOf(join(root, parent))?.isDirectory() === false)
}

async function copy({ kind, mode }: SavedFile, from: string, to: string): Promise<void> {
  if (kind === 'link') return symlink(await readlink(from, 'buffer'), to)
  await copyFile(from, to, constants.COPYFILE_FICLONE | constants.COPYFILE_EXCL)
  await chmod(to, mode)
}

async function matches(root: string, { path, kind, mode, bytes }: SavedFile, stored: string): Promise<boolean> {
  const current = join(root, path)
  const stat = obstacle(root, path) ? undefined : statOf(current)
  if (kind === 'absent') return !stat || stat.isDirectory()
  if (kind === 'link') return stat?.isSymbolicLink() === true && (await readlink(current)) === (await readlink(stored))
  if (!stat?.isFile() || Number(stat.size) !== bytes || Number(stat.mode & 0o7777n) !== mode) return false
  return bytes <= MAX_FILE_BYTES && (await readFile(current)).equals(await readFile(stored))
}
