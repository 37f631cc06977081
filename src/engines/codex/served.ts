/** What the hooks need to know of a thread that the app-server connection follows. */
export interface Served {
  /** Whether a prompt with this text is one that Rostrum sent. */
  isOurs(prompt: string): boolean
  /** One of its hooks has run, which proves that they are trusted. */
  onHook(): void
}

/** By session id. A session that is not here runs outside the shared app-server, and has its hooks alone. */
export const served = new Map<string, Served>()
