/** The exit code and HTTP status of each kind of failure. The exit codes are public contract. */
export const ERROR_KINDS = {
  failed: { exit: 1, status: 500 },
  usage: { exit: 2, status: 400 },
  illegal: { exit: 2, status: 409 },
  too_large: { exit: 3, status: 413 },
  missing: { exit: 3, status: 404 },
  duplicate: { exit: 3, status: 409 },
  refused: { exit: 3, status: 403 },
} as const

export type ErrorKind = keyof typeof ERROR_KINDS

/** A failure that a person or a model is meant to read: what happened and, in `hint`, what to do next. */
export class RostrumError extends Error {
  constructor(
    readonly kind: ErrorKind,
    message: string,
    readonly hint?: string,
  ) {
    super(message)
  }
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error))

export const codeOf = (error: unknown): string | undefined => (error as NodeJS.ErrnoException | undefined)?.code
