/** The part of OpenCode's plugin interface that Rostrum uses, and what the plugin and the adapter say to each other. */

export type Fields = Record<string, unknown>

export interface PluginInput {
  directory: string
  /** The public client has no call for questions, and a window listens on no port, so its transport is used. */
  client: {
    _client: {
      request(options: {
        method: string
        url: string
        body?: object
        headers: Record<string, string>
      }): Promise<{ data?: unknown; error?: unknown }>
    }
  }
}

/** Calls OpenCode's own server. Undefined for any failure. */
export type Server = <Data>(method: 'GET' | 'POST', url: string, body?: object) => Promise<Data | undefined>

export interface SessionInfo {
  id: string
  parentID?: string
  directory?: string
  agent?: string
  model?: { id: string; providerID: string; variant?: string }
  permission?: { permission: string; action: string }[]
  time?: { archived?: number }
}

export interface Failure {
  name?: string
  data?: { message?: string }
}

export interface Message {
  id: string
  sessionID: string
  role: string
  parentID?: string
  summary?: unknown
  error?: Failure
}

export interface Part {
  id: string
  sessionID: string
  messageID: string
  type: string
  text?: string
  synthetic?: boolean
  callID?: string
  state?: { status: string }
}

/** An open permission prompt or picker. */
export interface Request extends Fields {
  id: string
  sessionID: string
  tool?: { callID: string }
}

export type BusEvent =
  | { type: 'permission.asked' | 'question.asked'; properties: Request }
  | {
      type: 'permission.replied' | 'question.replied' | 'question.rejected'
      properties: { sessionID: string; requestID: string; reply?: string }
    }
  | { type: 'session.idle' | 'session.compacted' | 'session.error'; properties: { sessionID: string; error?: Failure } }
  | { type: 'session.updated' | 'session.deleted'; properties: { info: SessionInfo } }
  | { type: 'message.updated'; properties: { info: Message } }
  | { type: 'message.part.updated'; properties: { part: Part } }

export interface ToolInput {
  tool: string
  sessionID: string
  callID: string
}

/** An MCP tool's result has `content`, and any other has `output`. */
export interface ToolResult {
  output?: string
  content?: object[]
  isError?: boolean
  metadata?: { exit?: number | null; answers?: unknown }
}

export interface Call {
  id: string
  tool: string
  args: Fields
  /** The names of the MCP servers, one of which may begin the tool's name. */
  servers: string[]
}

/** Written into the file that loads the plugin. */
export interface Places {
  home: string
  socket: string
  off: string
  launcher: string
}

/** The daemon's reply. `answer` is the body for the dialog's own reply route. */
export interface Reply {
  deny?: string
  context?: string
  args?: Fields
  answer?: object
}
