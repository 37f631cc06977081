import { messageOf } from './errors.ts'

export interface Worker {
  /** Cuts the sleep short. During a run, it asks for one more. */
  wake(): void
  /** Waits for the run in progress. */
  stop(): Promise<void>
  /** Why the last run failed, if it did. */
  readonly problem: string | undefined
}

const RETRY_MS = 5000
/** Timers stand still while a laptop sleeps, so no sleep is trusted for long. */
const LONGEST_SLEEP_MS = 60_000

/** Runs `work` now, then after each delay that it returns. Runs never overlap. */
export function startWorker(work: () => number | Promise<number>): Worker {
  let stopped = false
  let woken = false
  let problem: string | undefined
  let endSleep = () => {}

  const loop = (async () => {
    await new Promise(setImmediate)
    while (!stopped) {
      woken = false
      let delay = RETRY_MS
      try {
        delay = await work()
        problem = undefined
      } catch (error) {
        problem = messageOf(error)
      }
      await new Promise<void>((resolve) => {
        const timer = setTimeout(resolve, woken || stopped ? 0 : Math.min(delay, LONGEST_SLEEP_MS))
        endSleep = () => {
          clearTimeout(timer)
          setImmediate(resolve)
        }
      })
      endSleep = () => {}
    }
  })()

  return {
    wake() {
      if (!woken) endSleep()
      woken = true
    },
    stop() {
      stopped = true
      endSleep()
      return loop
    },
    get problem() {
      return problem
    },
  }
}
