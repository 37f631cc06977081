import { existsSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { readIfThere, writeWhole } from '../base/files.ts'
import type { Paths } from '../base/paths.ts'
import type { Client } from '../cli/client.ts'
import type { OutputOf } from '../daemon/operations.ts'

/** Some agents wait for every server's tools before their first prompt. */
const PATIENCE_MS = 1500

type Offers = OutputOf<'tools'>

/**
 * The daemon's tools. Most agents ask for them once, so while the daemon is away the last list stands in, and a session
 * that starts then has working tools when it is back.
 */
export function createCatalogue(paths: Paths, client: Client) {
  const file = join(paths.engines, 'mcp-tools.json')

  function remembered(): Offers {
    try {
      return JSON.parse(readIfThere(file) ?? '[]')
    } catch {
      return []
    }
  }

  async function fetch(): Promise<Offers> {
    const offers = await client.call('tools', {})
    if (existsSync(paths.home)) writeWhole(file, JSON.stringify(offers), 0o600)
    return offers
  }

  return {
    list: async (): Promise<Offers> =>
      (await Promise.race([fetch().catch(() => undefined), sleep(PATIENCE_MS, undefined, { ref: false })])) ??
      remembered(),

    /** Throws what is wrong with the daemon, if the tool is not a known one. */
    async find(tool: string): Promise<Offers[number] | undefined> {
      const among = (offers: Offers) => offers.find(({ name }) => name === tool)
      return among(remembered()) ?? among(await fetch())
    },
  }
}
