import { execFile } from 'node:child_process'

export interface RunOptions {
  cwd?: string
  env?: NodeJS.ProcessEnv
  input?: string
  timeoutMs?: number
}

export interface RunResult {
  /** The exit code; -1 when the program could not start, was killed or ran out of time. */
  code: number
  stdout: string
  stderr: string
}

export type Run = (program: string, args: string[], options?: RunOptions) => Promise<RunResult>

/** Runs a program with no shell, so that arguments stay text. Never rejects. */
export const run: Run = (program, args, { cwd, env, input, timeoutMs = 30_000 } = {}) =>
  new Promise<RunResult>((resolve) => {
    const child = execFile(
      program,
      args,
      { cwd, env, timeout: timeoutMs, maxBuffer: 2 ** 28 },
      (error, stdout, stderr) => {
        if (!error) resolve({ code: 0, stdout, stderr })
        else if (typeof error.code === 'number') resolve({ code: error.code, stdout, stderr })
        else resolve({ code: -1, stdout, stderr: stderr || error.message })
      },
    )
    // A program may exit without reading its input.
    child.stdin?.on('error', () => {}).end(input)
  }).catch((error: Error) => ({ code: -1, stdout: '', stderr: error.message }))
