/** What an engine's adapter says to the rest of Rostrum, and what it is told back. No engine's names appear here. */

export interface SessionFacts {
  engine: string
  /** The engine's current id for the session. */
  id: string
  cwd?: string
  /** The process that the engine names as the session's own. */
  pid?: number
  transcript?: string
  /** False for a headless run. */
  attended?: boolean
  /** Where the owner finds it, such as `tmux work:@1.%3`. */
  window?: string
  /** A name that the owner gave it in the engine. */
  title?: string
  /** The engine's id of the session that started this one. */
  parentId?: string
  route?: Route
  /** What cannot be done for this session, shown on the board and its cards: "lands on its next turn". Empty clears it. */
  caveat?: string
}

/**
 * How a session's events arrive. With `plugin`, messages travel on the session's own long poll and enter as prompts.
 * With `hooks`, they ride on replies to its events, and a waiter only rings it awake.
 */
export type Route = 'plugin' | 'hooks'

export interface Question {
  question: string
  header?: string
  multi?: boolean
  options: { label: string; description?: string }[]
}

export type Tool =
  /** `cwd` is set when the call runs somewhere other than its session's folder. */
  | { kind: 'shell'; command: string; cwd?: string; background?: boolean }
  /** `change` is the text that goes in and, unless it replaces the whole file, the text that it replaces. */
  | { kind: 'edit'; paths: string[]; change?: { before?: string; after: string } }
  | { kind: 'read'; paths: string[] }
  | { kind: 'mcp'; server: string; tool: string; input: unknown }
  | { kind: 'picker'; questions: Question[] }
  | { kind: 'other' }

export interface Call {
  /** The same in every event about one call, including those that carry no call id. */
  key: string
  /** The tool's name, for people to read. */
  name: string
  tool: Tool
}

export type Dialog =
  | { kind: 'picker'; questions: Question[] }
  | { kind: 'permission'; question: string; detail: string; always?: string }
  | { kind: 'plan'; plan: string }

export type DialogAnswer =
  /** For each question, the places of the chosen options, or the owner's own words. */
  | { kind: 'picks'; picks: { options: number[]; text?: string }[] }
  /** `always` takes the engine's offer not to ask again; for a plan, it lets edits run unasked. */
  | { kind: 'allow'; always?: boolean }
  | { kind: 'deny'; message: string }

export type Happening =
  | { type: 'session.start'; source: 'new' | 'resume' | 'clear' | 'compact' }
  /** `left` says that the owner typed the command that ended it. */
  | { type: 'session.end'; reason: 'clear' | 'left' | 'other' }
  /** Proof of life, and nothing more. */
  | { type: 'session.seen' }
  /** What the engine's own registry says. `at` is when that became so. */
  | { type: 'session.status'; status: 'working' | 'waiting' | 'idle'; at: number }
  /** `typed` is left out when the engine has yet to show who sent it; `owner.typed` may follow. */
  | { type: 'prompt'; text: string; typed?: boolean; skill?: string }
  | { type: 'owner.typed'; text: string; at: number }
  /** With `canAsk`, a verdict of `ask` opens a dialog that `ask.opened` can then answer. */
  | { type: 'tool.before'; call: Call; canAsk?: boolean }
  /** `picks` holds what a picker returned, by question. */
  | { type: 'tool.after'; call: Call; failed: boolean; picks?: Record<string, string> }
  /**
   * The reply waits for the owner, unless `answeredBy` says that the answer can only go as mail or be given in the
   * window. `request` stays the same when a hook asks again after a lost connection. `shown` says that the wait hides
   * no dialog, not even a subagent's.
   */
  | { type: 'ask.opened'; call: Call; dialog: Dialog; request?: string; answeredBy?: 'mail' | 'window'; shown?: true }
  /** The engine says that a dialog has gone, whoever answered it. */
  | { type: 'ask.closed'; call: Call }
  | { type: 'turn.end'; text: string; error?: string }
  | { type: 'turn.interrupted'; refused: boolean }

export type SessionEvent = Happening & {
  session: SessionFacts
  /** The event comes from a subagent. */
  subagent?: boolean
  /** The reply cannot take text to the session's main conversation. */
  mute?: boolean
}

export type EventOf<Type extends SessionEvent['type']> = Extract<SessionEvent, { type: Type }>

/** Empty means no opinion. */
export interface Verdict {
  deny?: string
  /** Opens the engine's own dialog with this reason. */
  ask?: string
  /** Text for the model. At a turn's end, it keeps the turn going. */
  context?: string
  answer?: DialogAnswer
  /** Replaces the questions of a picker that is about to open. */
  picker?: Question[]
  title?: string
}

/** A reply on its way to a session. `settle` must be told whether it got out. */
export interface Outcome {
  verdict: Verdict
  settle?(sent: boolean): void
}

/** What a transcript shows of a session that was open before Rostrum met it. */
export interface History {
  /** What the owner typed, newest first. */
  prompts?: string[]
  typedAt?: number
  open?: { at: number } & ({ kind: 'dialog'; call: Call; dialog: Dialog } | { kind: 'ending'; text: string })
}
