import { setImmediate } from 'node:timers/promises'

const SLICE_MS = 2
let sliceStart = 0

/** Await this in long loops: the scan shares its event loop with the hooks that agents are waiting on. */
export async function breathe(): Promise<void> {
  if (performance.now() - sliceStart < SLICE_MS) return
  await setImmediate()
  sliceStart = performance.now()
}

/** Makes a function that runs the jobs given to it one after another, whether or not earlier ones failed. */
export function createQueue() {
  let last: Promise<unknown> = Promise.resolve()
  return <T>(job: () => Promise<T>): Promise<T> => {
    const result = last.then(job)
    last = result.catch(() => {})
    return result
  }
}

export async function inParallel<T>(items: T[], width: number, job: (item: T) => Promise<void>): Promise<void> {
  const remaining = items.values()
  const work = async () => {
    for (const item of remaining) {
      await breathe()
      await job(item)
    }
  }
  await Promise.all(Array.from({ length: width }, work))
}
