/** Sizes past which input is refused. Text is in characters, payloads in bytes. */
export const LIMITS = {
  /** With its heading, a message must fit the 10,000 characters that Claude Code passes whole from a hook. */
  message: 8000,
  note: 2000,
  report: 64_000,
  question: 2000,
  option: 200,
  /** Two steps of a four-way picker reach sixteen. */
  options: 16,
  operationBytes: 2 ** 20,
  /** The result of a 10 MB write holds the content up to four times. */
  hookBytes: 64 * 2 ** 20,
} as const
