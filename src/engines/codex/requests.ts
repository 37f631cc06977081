import * as z from 'zod'
import { shellWord } from '../../base/text.ts'
import type { Call, Dialog, DialogAnswer } from '../../sessions/events.ts'
import { callOf, permissionFor } from '../calls.ts'
import { absolutePath, record, text, textAt } from '../lenient.ts'
import type { Fields, Incoming } from './app-server.ts'
import { callOfItem, diffOfItem, type Item, unwrapped } from './items.ts'
import { pickerCall, questionsSchema, shellCall } from './tools.ts'

/** One of Codex's dialogs. Without `resultOf`, only its window can answer it. */
export interface Ask {
  call: Call
  dialog: Dialog
  resultOf?(answer: DialogAnswer): object
}

const amendmentSchema = z.object({
  acceptWithExecpolicyAmendment: z.object({ execpolicy_amendment: z.array(z.string()) }),
})

function inWindow(question: string, detail = ''): Ask {
  return { call: callOf(question, { kind: 'other' }), dialog: { kind: 'permission', question, detail } }
}

/** "cancel" would also end the turn. */
const decided = (always?: unknown) => (answer: DialogAnswer) => ({
  decision: answer.kind !== 'allow' ? 'decline' : (answer.always && always) || 'accept',
})

/** The engine's "don't ask again", and what it would allow in words. */
function alwaysAmong(decisions: unknown[]): { decision: unknown; words: string } | undefined {
  for (const decision of decisions) {
    const prefix = amendmentSchema.safeParse(decision).data?.acceptWithExecpolicyAmendment.execpolicy_amendment
    if (prefix) return { decision, words: `commands that start with ${prefix.map(shellWord).join(' ')}, from now on` }
    if (decision === 'acceptForSession') return { decision, words: 'the same, for this session' }
  }
  return undefined
}

function command(params: Fields): Ask {
  const line = textAt(params, 'command')
  const host = textAt(record.parse(params.networkApprovalContext), 'host')
  const cwd = absolutePath.parse(params.cwd)
  const reason = [
    textAt(params, 'reason'),
    params.kind !== undefined && params.kind !== 'command' && `Codex calls this a request of kind ${params.kind}.`,
    host && `It wants to reach ${host}.`,
    params.additionalPermissions && `It wants these permissions: ${JSON.stringify(params.additionalPermissions)}`,
    cwd && `In ${cwd}`,
  ]
    .filter(Boolean)
    .join('\n\n')
  if (!line && !host) return inWindow('Run a command', reason)
  const decisions = Array.isArray(params.availableDecisions) ? params.availableDecisions : ['accept']
  const always = alwaysAmong(decisions)
  const call = line ? shellCall(unwrapped(line), cwd) : callOf(`the network to reach ${host}`, { kind: 'other' })
  return {
    call,
    dialog: permissionFor(call, { reason, always: always?.words }),
    resultOf: decisions.includes('accept') ? decided(always?.decision) : undefined,
  }
}

/** The request names no files. With its item unseen, the owner would be approving blind. */
function fileChange(params: Fields, running: Item[]): Ask {
  const item = running.find(({ id }) => id === params.itemId)
  const call = item && callOfItem(item)
  const reason = textAt(params, 'reason')
  if (!call) return inWindow('Change files', reason)
  const always = 'changes to these files, for this session'
  return {
    call,
    dialog: permissionFor(call, { reason, always, diff: diffOfItem(item) }),
    resultOf: decided('acceptForSession'),
  }
}

function permissions(params: Fields): Ask {
  const wanted = Object.fromEntries(Object.entries(record.parse(params.permissions)).filter(([, value]) => value))
  const call = callOf('wider permissions for this turn', { kind: 'other' }, wanted)
  return {
    call,
    dialog: permissionFor(call, { reason: textAt(params, 'reason'), input: wanted, always: 'for this session' }),
    resultOf: (answer) =>
      answer.kind === 'allow'
        ? { permissions: wanted, scope: answer.always ? 'session' : 'turn' }
        : { permissions: {}, scope: 'turn' },
  }
}

function userInput(params: Fields): Ask {
  const questions = questionsSchema.safeParse(params.questions).data
  if (!questions) return inWindow('Answer its question')
  function resultOf(answer: DialogAnswer) {
    const answers = questions?.map(({ id, options }, place) => {
      const { options: picked = [], text: words } = (answer.kind === 'picks' && answer.picks[place]) || {}
      return [id, { answers: [...picked.map((option) => options[option]?.label), words].filter(Boolean) }]
    })
    return { answers: Object.fromEntries(answers ?? []) }
  }
  return {
    call: pickerCall(questions),
    dialog: { kind: 'picker', questions },
    resultOf: questions.some(({ isSecret }) => isSecret) ? undefined : resultOf,
  }
}

/** Permission for an MCP tool comes this way, and so do the forms and log-ins of MCP servers. */
function elicitation(params: Fields, running: Item[]): Ask {
  const meta = record.parse(params._meta)
  const message = text.parse(params.message) ?? ''
  if (meta.codex_approval_kind !== 'mcp_tool_call') return inWindow(`Answer ${params.serverName}`, message)
  const [item, another] = running.filter(({ server }) => server === params.serverName)
  const call =
    (item && !another && callOfItem(item)) ||
    callOf(String(params.serverName), { kind: 'other' }, [message, meta.tool_params])
  const lasting = [meta.persist].flat().includes('session')
  return {
    call,
    dialog: permissionFor(call, {
      reason: message,
      input: meta.tool_params,
      always: lasting ? 'this tool, for this session' : undefined,
    }),
    resultOf: (answer) => ({
      action: answer.kind === 'allow' ? 'accept' : 'decline',
      content: null,
      _meta: answer.kind === 'allow' && answer.always ? { persist: 'session' } : null,
    }),
  }
}

const READERS = new Map<string, (params: Fields, running: Item[]) => Ask>([
  ['item/commandExecution/requestApproval', command],
  ['item/fileChange/requestApproval', fileChange],
  ['item/permissions/requestApproval', permissions],
  ['item/tool/requestUserInput', userInput],
  ['mcpServer/elicitation/request', elicitation],
])

/** Undefined for a request that is no dialog. Those are the window's to answer, so they get no reply, not even an error. */
export const askIn = ({ method, params }: Incoming, running: Item[]): Ask | undefined =>
  READERS.get(method)?.(params, running)
