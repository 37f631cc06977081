import type { Paths } from '../base/paths.ts'
import type { Agent } from '../base/protocol.ts'
import type { EventOf, History, Outcome, SessionEvent, SessionFacts, Verdict } from '../sessions/events.ts'
import type { Wake } from '../sessions/mailbox.ts'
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

export const CAPABILITIES = {
  adoptsOpen: 'Connects a window that is already open',
  gate: 'Gate',
  nativeHold: "A hold is also the window's own dialog",
  collisions: 'Working sets and the collision guard',
  midTurn: 'Mail arrives mid-turn',
  wake: 'Mail wakes an idle session',
  proseCards: 'A question in prose is a card',
  questionCards: 'A picker is a card',
  answersQuestions: 'The desk answers a picker',
  permissionCards: 'A permission prompt is a card',
  answersPermissions: 'The desk answers a permission prompt',
  skills: 'Skills',
  deskSession: 'Can be a decision desk',
} as const

/** True, or what the owner gets instead, in a few words. The docs' table, `doctor` and the contract suite read this. */
export type Capabilities = Record<keyof typeof CAPABILITIES, true | string>

/** What an adapter that has a connection of its own to the engine may ask of the daemon. */
export interface Host extends Site {
  /** For an event whose verdict nobody waits for. */
  observe(event: SessionEvent): Session | undefined
  /** An `ask.opened` resolves when the owner has answered, the card has closed or `signal` aborts. */
  handle(event: SessionEvent, signal: AbortSignal): Promise<Outcome>
  /** Waits for mail that may wake the session. `entered` names the last prompt's mail, if it is known to have got in. */
  wait(session: SessionFacts, entered: number[], signal: AbortSignal): Promise<Wake>
}

/** Reads one of the variables that the engine's hooks pass on. */
export type Variable = (name: string) => string | undefined

/** An adapter translates, and holds no policy. */
export interface Engine {
  name: string
  title: string
  capabilities: Capabilities
  /** One more line for the house rules, where `rostrum` cannot be run from the engine's shell. */
  howToReport?: string
  /** Undefined for a payload that says nothing usable. */
  decode(payload: unknown, variable: Variable): SessionEvent | undefined
  /** For an engine that also runs another's hooks: whether this payload is its own, and its own hooks bring it too. */
  recognise?(payload: unknown, variable: Variable, paths: Paths): 'mine' | 'duplicate' | undefined
  /** The engine's reply to `payload`; undefined for no opinion. */
  encode(verdict: Verdict, payload: unknown): object | undefined
  /** The id of the session that a CLI call runs in, where its variables (`agent`) name none, or a subagent's. */
  sessionOfShell?(agent: Agent, pid: number | undefined, paths: Paths): string | undefined
  /** Emits what the engine shows only some time after `event`. */
  follow?(event: SessionEvent, emit: (event: SessionEvent) => void): void
  /** The engine's own list of open sessions. */
  discover?(onChange: () => void): { list(): EventOf<'session.status'>[]; close(): void }
  history?(session: Session): History
  /** Starts an idle session's turn with `BELL` as its prompt. */
  ring?(session: Session): void
  attach?(host: Host): { close(): void | Promise<void> }
  setup: Setup
}
