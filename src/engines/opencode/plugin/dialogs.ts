import { setTimeout as sleep } from 'node:timers/promises'
import type { Call, Request, Server } from './api.ts'
import type { Conversation } from './conversation.ts'
import type { Daemon } from './daemon.ts'

/** With `--auto` the window answers a prompt by itself, and that should raise no card. */
const SETTLE_MS = 30

interface Open {
  kind: string
  request: Request
  conversation: Conversation
  call?: Call
  answeredByDesk?: true
}

/** The window shows a dialog whatever the plugin does, and OpenCode takes whichever reply comes first. */
export function createDialogs(daemon: Daemon, server: Server) {
  const open = new Map<string, Open>()

  return {
    async onAsked(dialog: Open): Promise<void> {
      const { kind, request, conversation, call } = dialog
      if (!conversation.attended) return
      open.set(request.id, dialog)
      await sleep(SETTLE_MS)
      // A subagent's dialog holds up its parent's turn in its parent's window, unless that turn is over.
      const subagent = request.sessionID !== conversation.info.id && !conversation.isBusy()
      const answer = await daemon.ownersAnswer(
        conversation.payload(`${kind}.asked`, { request, call, subagent }),
        () => open.has(request.id) && conversation.isOpen(),
      )
      if (!answer || !open.has(request.id)) return
      dialog.answeredByDesk = true
      await server('POST', `/${kind}/${request.id}/reply`, answer)
    },

    onReplied(requestId: string, refused: boolean): void {
      const dialog = open.get(requestId)
      if (!dialog) return
      open.delete(requestId)
      const { kind, request, conversation, call, answeredByDesk } = dialog
      if (refused && !answeredByDesk && request.sessionID === conversation.info.id) conversation.onRefusal()
      // A picker's result follows at once, and says whose answer won.
      if (kind === 'permission' || refused || !call) conversation.tell('dialog.closed', { request, call })
    },

    /** An interrupted turn takes its dialogs with it, and says nothing of them. */
    onIdle(sessionId: string): void {
      for (const [id, { request, conversation, call }] of open) {
        if (request.sessionID !== sessionId) continue
        open.delete(id)
        conversation.tell('dialog.closed', { request, call })
      }
    },
  }
}
