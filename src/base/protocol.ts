import type { ErrorKind } from './errors.ts'

/** What the daemon and its clients agree on. */

export interface Agent {
  engine: string
  id?: string
  pid?: number
}

/** The engine of a session that is known only by its `rostrum mcp` process. */
export const MCP_ENGINE = 'mcp'

/** Sent as URI-encoded JSON in `CREDENTIALS_HEADER`. */
export interface Credentials {
  token?: string
  /** The sessions whose variables the caller carries. */
  agents?: Agent[]
  pid?: number
  cwd?: string
  /** The caller's build. A daemon that is older answers `OUTDATED` and does nothing. */
  build?: string
}

export const CREDENTIALS_HEADER = 'x-rostrum'
export const OUTDATED = 426
/** A long poll ran its time with nothing decided: ask again. */
export const ASK_AGAIN = 202

export interface Failure {
  kind: ErrorKind
  message: string
  hint?: string
}

/** A hook sends each variable that its engine names as a header: `CLAUDE_PID` as `x-env-claude-pid`. */
export const variableHeader = (variable: string): string => `x-env-${variable.toLowerCase().replaceAll('_', '-')}`
