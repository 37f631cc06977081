import { createHash } from 'node:crypto'
import { mkdirSync, writeFileSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { promisify } from 'node:util'
import { deflate, deflateSync, inflate, inflateSync } from 'node:zlib'
import { codeOf } from '../../base/errors.ts'
import type { GitConfig } from './config.ts'
import { unlessAbsent } from './disk.ts'
import { breathe } from './pacing.ts'

export type ObjectType = 'blob' | 'tree' | 'commit'

/** Larger files are not copied or merged. */
export const MAX_FILE_BYTES = 32 * 2 ** 20
/** Below this, handing zlib's work to a thread costs more than doing it. */
const INLINE_BYTES = 32 * 1024

const header = (type: ObjectType, body: Buffer) => Buffer.from(`${type} ${body.length}\0`)

export function objectId(config: GitConfig, type: ObjectType, body: Buffer): string {
  const algorithm = config.get('extensions.objectformat') ?? 'sha1'
  return createHash(algorithm).update(header(type, body)).update(body).digest('hex')
}

/**
 * The loose objects that trial merges work on. They are copies, not borrowed through git's alternates, because git
 * renews the modification time of any object or pack in which it finds something that it was about to write.
 */
export class Objects {
  private readonly present = new Set<string>()
  /** Why the real content is not here, for each blob that only stands in for it. */
  readonly standIns = new Map<string, string>()

  constructor(
    private readonly dir: string,
    private readonly config: GitConfig,
  ) {}

  has(id: string): boolean {
    return this.present.has(id)
  }

  async add(type: ObjectType, body: Buffer, id = objectId(this.config, type, body)): Promise<string> {
    if (this.present.has(id)) return id
    await this.write(id, type, body)
    this.present.add(id)
    this.standIns.delete(id)
    return id
  }

  /** Git does not check a blob against its id, so this lets a merge finish around content that cannot be had. */
  async addStandIn(why: string, unique: string, id?: string): Promise<string> {
    const body = Buffer.from(`\0${unique}`)
    const name = id ?? objectId(this.config, 'blob', body)
    if (!this.standIns.has(name)) await this.write(name, 'blob', body)
    this.standIns.set(name, why)
    return name
  }

  async read(id: string): Promise<Buffer | undefined> {
    const packed = await readFile(this.pathOf(id)).catch(unlessAbsent)
    if (!packed) return undefined
    const whole = packed.length < INLINE_BYTES ? inflateSync(packed) : await promisify(inflate)(packed)
    return whole.subarray(whole.indexOf(0) + 1)
  }

  private async write(id: string, type: ObjectType, body: Buffer): Promise<void> {
    await breathe()
    const whole = Buffer.concat([header(type, body), body])
    const fastest = { level: 1 }
    const packed = whole.length < INLINE_BYTES ? deflateSync(whole, fastest) : await promisify(deflate)(whole, fastest)
    mkdirSync(dirname(this.pathOf(id)), { recursive: true })
    try {
      writeFileSync(this.pathOf(id), packed, { flag: this.standIns.has(id) ? 'w' : 'wx' })
    } catch (error) {
      // A merge has already written the same object, read-only.
      if (codeOf(error) !== 'EEXIST') throw error
    }
  }

  private pathOf(id: string): string {
    return join(this.dir, id.slice(0, 2), id.slice(2))
  }
}
