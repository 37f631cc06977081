import type { Site } from './engine.ts'
import { ENGINES } from './index.ts'

export const enginesFound = () => ENGINES.filter(({ setup }) => setup.isPresent())

export async function connectEngines(site: Site): Promise<void> {
  for (const { setup } of enginesFound()) await setup.connect(site)
}

export async function disconnectEngines(site: Site): Promise<void> {
  for (const { setup } of ENGINES) await setup.disconnect(site)
}
