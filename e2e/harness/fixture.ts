import { test as base } from 'vitest'
import { launchBrowser } from './browser.ts'
import { createWorld } from './world.ts'

/** `world` is a machine on which Rostrum has not run yet; `connected` is the same after `rostrum up --yes`. */
export const test = base.extend({
  // biome-ignore lint/correctness/noEmptyPattern: Vitest reads a fixture's needs from this pattern
  world: async ({}, use) => {
    const world = await createWorld()
    await use(world)
    await world.close()
  },
  connected: async ({ world }, use) => {
    await world.up()
    await use(world)
  },
  // biome-ignore lint/correctness/noEmptyPattern: as above
  browser: async ({}, use) => {
    const browser = await launchBrowser()
    await use(browser)
    await browser.close()
  },
})
