import type { Paths } from '../base/paths.ts'
import type { EventOf, History, SessionEvent, Verdict } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'

/** Where Rostrum keeps its state, and the folder of the build that is running. */
export interface Site {
  paths: Paths
  app: string
}

export interface Check {
  name: string
  ok: boolean
  detail: string
  /** What to do about it. */
  mend?: string
}

export interface Setup {
  isPresent(): boolean
  /** What `connect` would change outside Rostrum's own folder. Throws if a config file does not parse. */
  plan(site: Site): string[]
  /** `notes` is what the owner should know of the result. */
  connect(site: Site): Promise<{ connected: boolean; notes: string[] }>
  /** Brings the files in Rostrum's own folder up to this build, if the engine is connected. */
  refresh(site: Site): void
  /** What `disconnect` would undo. */
  undoPlan(site: Site): string[]
  disconnect(site: Site): Promise<void>
  /** Tries each link between the engine and the daemon. */
  check(site: Site): Promise<Check[]>
}

/** An adapter translates, and holds no policy. */
export interface Engine {
  name: string
  title: string
  /** Undefined for a payload that says nothing usable. `variable` reads the hook's environment. */
  decode(payload: unknown, variable: (name: string) => string | undefined): SessionEvent | undefined
  /** The engine's reply to `payload`; undefined for no opinion. */
  encode(verdict: Verdict, payload: unknown): object | undefined
  /** Emits what the engine shows only some time after `event`. */
  follow?(event: SessionEvent, emit: (event: SessionEvent) => void): void
  /** The engine's own list of open sessions. */
  discover?(onChange: () => void): { list(): EventOf<'session.status'>[]; close(): void }
  history?(session: Session): History
  setup: Setup
}
