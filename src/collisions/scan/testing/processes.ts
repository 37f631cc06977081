import { subscribe, unsubscribe } from 'node:diagnostics_channel'

/** How many processes this one starts while `job` runs. */
export async function countProcesses(job: () => Promise<unknown>): Promise<number> {
  let count = 0
  const note = () => count++
  subscribe('child_process', note)
  await job().finally(() => unsubscribe('child_process', note))
  return count
}
