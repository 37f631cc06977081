import { setTimeout as sleep } from 'node:timers/promises'

/** Polls until `look` gives something truthy, and returns it. `explain` adds evidence to the failure. */
export async function until(look, { timeout = 20_000, every = 20, explain = () => '' } = {}) {
  for (const end = Date.now() + timeout; Date.now() < end; await sleep(every)) {
    const found = await look()
    if (found) return found
  }
  throw new Error(`Never happened: ${look}\n${await explain()}`)
}
