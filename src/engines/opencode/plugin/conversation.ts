import type { Prompt } from '../../../sessions/mailbox.ts'
import type { Failure, Fields, Message, Part, Server, SessionInfo } from './api.ts'
import { isAttended } from './attended.ts'
import type { Daemon } from './daemon.ts'

const ENTRY_PATIENCE_MS = 15_000
const NUDGE = '[rostrum] The message above arrived as your turn ended. Act on it now.'

/** The model's latest message in the turn that is running. */
interface Step {
  id?: string
  texts: Map<string, string>
  error?: Failure
  refused?: boolean
}

export type Conversation = ReturnType<typeof openConversation>

/** One top-level session: its prompts, its turns and its mail. */
export function openConversation(info: SessionInfo, daemon: Daemon, server: Server) {
  const { id, directory } = info
  const session = { id, directory, pid: process.pid, attended: isAttended(info) }
  const payload = (event: string, more?: Fields) => ({ event, session, ...more })
  const tell = (event: string, more?: Fields) => void daemon.send(payload(event, { ...more, mute: true }))

  let open = true
  let listening = false
  let step: Step | undefined
  let lastStepId = ''
  /** The slash command that the next prompt is the expansion of. */
  let command: { name: string; text: string } | undefined
  let entering: { text: string; settle(entered: boolean): void } | undefined
  /** Our latest prompt, until the model begins a reply to it. */
  let unread: string | undefined

  async function enter({ text, asOwner, context }: Omit<Prompt, 'ids'>): Promise<boolean> {
    // A prompt that names no agent would take a session out of plan mode.
    const now = await server<SessionInfo>('GET', `/session/${id}`)
    if (!now) return false
    const { agent, model } = now
    // The model reads a synthetic part and the window hides it. An ignored part is the other way round.
    const parts = asOwner
      ? [{ text }, ...(context ? [{ text: context, synthetic: true }] : [])]
      : [
          { text, synthetic: true },
          { text, ignored: true },
        ]
    return new Promise<boolean>((settle) => {
      entering = { text, settle }
      setTimeout(settle, ENTRY_PATIENCE_MS, false).unref()
      void server('POST', `/session/${id}/prompt_async`, {
        agent,
        model: model && { providerID: model.providerID, modelID: model.id },
        variant: model?.variant === 'default' ? undefined : model?.variant,
        parts: parts.map((part) => ({ type: 'text', ...part })),
      }).then((accepted) => accepted || settle(false))
    })
  }

  async function listen(): Promise<void> {
    if (listening || !session.attended) return
    listening = true
    for (let entered: number[] = []; ; ) {
      const prompt = await daemon.mail(payload('listening', { entered, mute: true }), () => open)
      if (!prompt) break
      entered = open && (await enter(prompt)) ? prompt.ids : []
    }
    listening = false
  }

  tell('session.start')
  void listen()

  return {
    info,
    attended: session.attended,
    payload,
    tell,
    isOpen: () => open,
    isBusy: () => step !== undefined,

    onCommand(name: string, words: string): void {
      command = { name, text: `/${name} ${words}`.trim() }
    },

    async onPrompt(message: Message, parts: Part[]): Promise<void> {
      const ours = parts[0]?.text === entering?.text ? entering : undefined
      const expanded = ours ? undefined : command
      const words = parts.filter(({ type, synthetic }) => type === 'text' && !synthetic).map(({ text }) => text)
      const text = ours?.text ?? expanded?.text ?? words.join('\n')
      const typed = !ours && session.attended && (expanded !== undefined || parts.some(({ synthetic }) => !synthetic))
      if (ours) [entering, unread] = [undefined, message.id]
      else command = undefined
      step ??= { texts: new Map() }

      const context = await daemon.contextFor(payload('prompt', { text, typed, skill: expanded?.name }))
      // Parts are read in the order of their ids.
      const last = parts.at(-1)
      if (context && last)
        parts.push({
          id: `${last.id}r`,
          sessionID: id,
          messageID: message.id,
          type: 'text',
          text: context,
          synthetic: true,
        })
      ours?.settle(true)
      void listen()
    },

    onMessage({ id: messageId, role, parentID = '', summary, error }: Message): void {
      if (role !== 'assistant') return
      if (unread && parentID >= unread) unread = undefined
      if (messageId > lastStepId && !summary) {
        lastStepId = messageId
        step = { id: messageId, texts: new Map() }
      }
      if (step?.id === messageId) step.error ??= error
    },

    onText({ id: partId, messageID, text = '' }: Part): void {
      if (step?.id === messageID) step.texts.set(partId, text)
    },

    onError(error?: Failure): void {
      if (step) step.error = error
    },

    /** OpenCode ends the turn when a dialog is dismissed. */
    onRefusal(): void {
      if (step) step.refused = true
    },

    onIdle(): void {
      if (!step) return
      const { texts, error, refused } = step
      step = undefined
      tell('turn.end', { text: [...texts.values()].join('\n\n'), error, refused })
      // A prompt that lands after the turn's last look for one is stored, but starts nothing.
      if (unread && !error && !refused && !entering) void enter({ text: NUDGE, asOwner: false })
      unread = undefined
    },

    close(deleted = false): void {
      if (open) tell('session.end', { deleted })
      open = false
    },
  }
}
