import { connect } from './database.ts'

/** Takes a lock that the kernel drops when the process dies. Returns its release, or undefined if it is held. */
export function takeLock(path: string): (() => void) | undefined {
  const connection = connect(path)
  try {
    // Without the wait, two that start together can each give way to the other.
    connection.exec('PRAGMA busy_timeout = 200; BEGIN EXCLUSIVE')
    return () => connection.close()
  } catch (error) {
    connection.close()
    if (String(error).includes('locked')) return undefined
    throw error
  }
}
