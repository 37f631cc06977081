/** The part of Claude Code's mod interface that Rostrum uses. */

export interface Host {
  http: {
    fetch(
      url: string,
      init: { method: 'POST'; body: string; socketPath: string; timeoutMs: number },
    ): Promise<{ status: number; text: string }>
  }
  process: {
    run(argv: string[], init?: { stdin?: string; env?: Record<string, string> }): Promise<{ stdout: string }>
    hookEnv(): Promise<Record<string, string | undefined>>
  }
  session: {
    id(): Promise<string>
    cwd(): Promise<string>
    append(row: { message: { type: 'user'; content: { type: 'text'; text: string }[] } }): Promise<unknown>
  }
  prompt: { submit(prompt: { text: string; asUser?: true; wait: false }): Promise<{ drop?: string }> }
  fs: { exists(path: string): Promise<boolean>; write(path: string, text: string): Promise<unknown> }
  env: { get(name: string): Promise<string | undefined> }
  clock: { sleep(ms: number): Promise<void> }
}

export type Fields = Record<string, unknown>

export interface Result extends Fields {
  additionalContext?: string[]
}

export type Next = ((event: Fields) => Promise<Result>) & { signal: AbortSignal }
export type On = (event: string, hook: (host: Host, event: Fields, next: Next) => Promise<Result>) => void

/** The daemon's reply, which is a command hook's. */
export interface Reply {
  permissionDecision?: 'deny' | 'ask'
  permissionDecisionReason?: string
  updatedInput?: Fields
  additionalContext?: string
  sessionTitle?: string
  decision?: Fields
}
