import { isUtf8 } from 'node:buffer'
import { RostrumError } from '../../base/errors.ts'
import type { ObjectReader } from './object-reader.ts'
import { MAX_FILE_BYTES, type Objects } from './objects.ts'
import { breathe } from './pacing.ts'
import { Recent } from './recent.ts'

export interface Entry {
  mode: string
  id: string
}

export interface Change {
  before?: Entry
  after?: Entry
}

export interface Diff {
  files: Map<string, Change>
  /** Every folder with a change below it. The root is `''`. */
  folders: Map<string, Change>
}

/** Entries by the bytes of their names, read as Latin-1: a name need not be UTF-8, and git sorts by byte. */
type Listing = Map<string, Entry>

export const MODES = { folder: '40000', file: '100644', executable: '100755', link: '120000', submodule: '160000' }
export const TOO_LARGE = `it is larger than ${MAX_FILE_BYTES / 2 ** 20} MB`

const toBytes = (path: string) => Buffer.from(path).toString('latin1')
const isFolder = (entry?: Entry) => entry?.mode === MODES.folder
const same = (a?: Entry, b?: Entry) => a?.id === b?.id && a?.mode === b?.mode

function fromBytes(name: string): string {
  const bytes = Buffer.from(name, 'latin1')
  return isUtf8(bytes) ? bytes.toString() : name
}

/** Reads, compares and builds trees. Each costs what the changed folders hold, whatever the repository's size. */
export class Trees {
  private readonly listings = new Recent<Listing>(2000)
  private readonly diffs = new Recent<Diff>(500)

  constructor(
    private readonly objects: Objects,
    private readonly reader: ObjectReader,
  ) {}

  empty(): Promise<string> {
    return this.write(new Map())
  }

  /** `tree` with these paths replaced, or removed where the entry is undefined. */
  async overlay(tree: string, edits: [string, Entry | undefined][]): Promise<string> {
    if (!edits.length) return tree
    const encoded = edits.map(([path, entry]): [string, Entry | undefined] => [toBytes(path), entry])
    return (await this.edit(tree, encoded)) ?? this.empty()
  }

  diff(before: string, after: string): Promise<Diff> {
    return this.diffs.obtain(before + after, async () => {
      const diff: Diff = { files: new Map(), folders: new Map() }
      await this.compare('', { mode: MODES.folder, id: before }, { mode: MODES.folder, id: after }, diff)
      return diff
    })
  }

  async entryAt(tree: string, path: string): Promise<Entry | undefined> {
    let entry: Entry | undefined = { mode: MODES.folder, id: tree }
    for (const name of toBytes(path).split('/'))
      entry = isFolder(entry) ? (await this.list(entry?.id)).get(name) : undefined
    return entry
  }

  /** A blob's content, or its stand-in's. */
  async blob(id: string): Promise<Buffer> {
    // A blob that a merge made is here without having been copied.
    const here = await this.objects.read(id)
    if (here) return here
    await this.copyIn({ mode: MODES.file, id })
    return (await this.objects.read(id)) ?? Buffer.alloc(0)
  }

  /** Puts one object where a trial merge can read it. */
  async copyIn({ mode, id }: Entry): Promise<void> {
    if (mode === MODES.submodule || this.objects.has(id)) return
    if (mode === MODES.folder) {
      await this.objects.add('tree', await this.treeBody(id), id)
      return
    }
    const size = await this.reader.size(id)
    if (size === undefined && this.objects.standIns.has(id)) return
    const body = size !== undefined && size <= MAX_FILE_BYTES && (await this.reader.read(id))
    if (body) await this.objects.add('blob', body, id)
    else await this.objects.addStandIn(size ? TOO_LARGE : 'this partial clone has not fetched it', id, id)
  }

  private async compare(path: string, before: Entry | undefined, after: Entry | undefined, diff: Diff): Promise<void> {
    const only = (wanted: boolean) => [before, after].map((entry) => (isFolder(entry) === wanted ? entry : undefined))
    const [oldFile, newFile] = only(false)
    const [oldFolder, newFolder] = only(true)
    if (!same(oldFile, newFile)) diff.files.set(path, { before: oldFile, after: newFile })
    if (same(oldFolder, newFolder)) return
    diff.folders.set(path, { before: oldFolder, after: newFolder })
    const [was, is] = await Promise.all([this.list(oldFolder?.id), this.list(newFolder?.id)])
    const changed = [...was.keys()].filter((name) => !is.has(name))
    for (const [name, entry] of is) if (!same(was.get(name), entry)) changed.push(name)
    for (const name of changed) {
      await breathe()
      await this.compare((path && `${path}/`) + fromBytes(name), was.get(name), is.get(name), diff)
    }
  }

  /** Undefined when nothing is left in the folder. */
  private async edit(tree: string | undefined, edits: [string, Entry | undefined][]): Promise<string | undefined> {
    const listing = new Map(await this.list(tree))
    const below = new Map<string, [string, Entry | undefined][]>()
    for (const [path, entry] of edits) {
      const slash = path.indexOf('/')
      if (slash >= 0) {
        const name = path.slice(0, slash)
        if (!below.has(name)) below.set(name, [])
        below.get(name)?.push([path.slice(slash + 1), entry])
      } else if (entry) listing.set(path, entry)
      else if (!isFolder(listing.get(path))) listing.delete(path)
    }
    for (const [name, inner] of below) {
      const current = listing.get(name)
      const id = await this.edit(isFolder(current) ? current?.id : undefined, inner)
      if (id) listing.set(name, { mode: MODES.folder, id })
      else if (isFolder(current)) listing.delete(name)
    }
    return listing.size ? this.write(listing) : undefined
  }

  private async write(listing: Listing): Promise<string> {
    const records = [...listing]
      .map(([name, entry]) => ({ name, entry, order: isFolder(entry) ? `${name}/` : name }))
      .sort((a, b) => (a.order < b.order ? -1 : 1))
      .map(({ name, entry }) => `${entry.mode} ${name}\0${Buffer.from(entry.id, 'hex').toString('latin1')}`)
    const id = await this.objects.add('tree', Buffer.from(records.join(''), 'latin1'))
    this.listings.set(id, listing)
    return id
  }

  private async list(tree: string | undefined): Promise<Listing> {
    if (!tree) return new Map()
    return this.listings.obtain(tree, async () => {
      const body = await this.treeBody(tree)
      const listing: Listing = new Map()
      for (let at = 0; at < body.length; ) {
        const space = body.indexOf(32, at)
        const nul = body.indexOf(0, space)
        const end = nul + 1 + tree.length / 2
        const mode = body.toString('latin1', at, space).replace(/^0/, '')
        listing.set(body.toString('latin1', space + 1, nul), { mode, id: body.toString('hex', nul + 1, end) })
        at = end
      }
      // Copied now, a later merge needs no process to fetch it.
      await this.objects.add('tree', body, tree)
      return listing
    })
  }

  private async treeBody(id: string): Promise<Buffer> {
    const body = (await this.objects.read(id)) ?? (await this.reader.read(id))
    if (body) return body
    throw new RostrumError(
      'missing',
      `tree ${id.slice(0, 7)} is not in this clone`,
      'If it is a partial clone, run `git fetch --refetch --filter=blob:none`.',
    )
  }
}
