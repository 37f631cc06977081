import { type ChildProcessWithoutNullStreams, spawn } from 'node:child_process'
import { SECOND } from '../../base/clock.ts'
import { RostrumError } from '../../base/errors.ts'
import type { PrivateGit } from './private-git.ts'

interface Request {
  withBody: boolean
  resolve: (reply: Reply | undefined) => void
  reject: (error: Error) => void
}

interface Reply {
  size: number
  body: Buffer
}

const LIFETIME_MS = 120 * SECOND

/** Reads any number of objects through one `git cat-file`, started by the first read. Missing ones are undefined. */
export class ObjectReader {
  private running?: { child: ChildProcessWithoutNullStreams; requests: Request[] }

  constructor(private readonly git: PrivateGit) {}

  async size(id: string): Promise<number | undefined> {
    return (await this.ask('info', id))?.size
  }

  async read(id: string): Promise<Buffer | undefined> {
    return (await this.ask('contents', id))?.body
  }

  /** Lets the process end. A later read starts another. */
  close(): void {
    this.running?.child.stdin.end()
    this.running = undefined
  }

  private ask(command: 'info' | 'contents', id: string): Promise<Reply | undefined> {
    this.running ??= this.start()
    const { child, requests } = this.running
    return new Promise((resolve, reject) => {
      requests.push({ withBody: command === 'contents', resolve, reject })
      child.stdin.write(`${command} ${id}\n`)
    })
  }

  private start() {
    const env = { ...process.env, ...this.git.env }
    const child = spawn('git', ['cat-file', '--batch-command'], { cwd: this.git.dir, env, timeout: LIFETIME_MS })
    const requests: Request[] = []
    const fail = () => {
      if (this.running?.child === child) this.running = undefined
      for (const { reject } of requests.splice(0)) reject(new RostrumError('failed', 'git cat-file stopped early'))
    }
    child.on('error', fail).on('close', fail)
    child.stdin.on('error', fail)
    child.stdout.on('data', replyParser(requests))
    child.stderr.resume()
    return { child, requests }
  }
}

function replyParser(requests: Request[]): (chunk: Buffer) => void {
  let chunks: Buffer[] = []
  let held = 0
  let needed = 0
  return (chunk) => {
    chunks.push(chunk)
    held += chunk.length
    if (held < needed) return
    let data = Buffer.concat(chunks)
    needed = 0
    for (let end = data.indexOf('\n'); end >= 0 && requests[0]; end = data.indexOf('\n')) {
      const size = Number(data.toString('latin1', 0, end).split(' ')[2])
      const found = !Number.isNaN(size)
      const length = end + 1 + (found && requests[0].withBody ? size + 1 : 0)
      if (data.length < length) {
        needed = length
        break
      }
      requests.shift()?.resolve(found ? { size, body: data.subarray(end + 1, length - 1) } : undefined)
      data = data.subarray(length)
    }
    chunks = [data]
    held = data.length
  }
}
