import { existsSync, readdirSync } from 'node:fs'
import { join } from 'node:path'
import * as z from 'zod'
import { tailOf } from '../../base/files.ts'
import type { History, SessionEvent } from '../../sessions/events.ts'
import type { Session } from '../../sessions/registry.ts'
import { configFolder } from './folder.ts'
import { callIn, dialogOf } from './tools.ts'

const origin = z.object({ kind: z.string() }).optional().catch(undefined)
const block = z.object({
  type: z.string(),
  text: z.string().optional(),
  id: z.string().optional(),
  name: z.string().optional(),
  input: z.record(z.string(), z.unknown()).optional(),
  tool_use_id: z.string().optional(),
})

/** The format is Claude Code's own. Rows of any other shape, a torn one among them, are passed over. */
const rowSchema = z.object({
  type: z.enum(['user', 'assistant', 'attachment']),
  timestamp: z.string().optional(),
  isSidechain: z.literal(false).optional(),
  isMeta: z.boolean().optional(),
  isCompactSummary: z.boolean().optional(),
  origin,
  message: z
    .object({
      content: z.union([
        z.string().transform((text): z.output<typeof block>[] => [{ type: 'text', text }]),
        z.array(block),
      ]),
      stop_reason: z.string().nullish(),
    })
    .optional(),
  attachment: z.object({ type: z.literal('queued_command'), prompt: z.string(), origin }).optional(),
})

type Row = z.output<typeof rowSchema>

const WINDOWS = [2 ** 18, 2 ** 21, 2 ** 24]

/** The conversation's rows in the last `bytes` of the file, newest first. */
function* rowsOf(path: string, bytes: number): Generator<Row> {
  for (const line of tailOf(path, bytes).split('\n').reverse()) {
    if (!/"type": ?"(user|assistant|queued_command)"/.test(line)) continue
    try {
      const row = rowSchema.safeParse(JSON.parse(line)).data
      if (row) yield row
    } catch {}
  }
}

const textOf = ({ message, attachment }: Row) =>
  attachment?.prompt ?? (message?.content ?? []).flatMap(({ text }) => text ?? []).join('\n')
const timeOf = ({ timestamp = '' }: Row) => Date.parse(timestamp) || 0
const originOf = (row: Row) => (row.origin ?? row.attachment?.origin)?.kind

function transcriptOf({ transcript, origin, id }: Session): string | undefined {
  if (transcript) return transcript
  const projects = join(configFolder(), 'projects')
  if (id.includes('/') || !existsSync(projects)) return undefined
  return [origin.replace(/[^A-Za-z0-9]/g, '-'), ...readdirSync(projects)]
    .map((folder) => join(projects, folder, `${id}.jsonl`))
    .find(existsSync)
}

/** What the conversation last did, if that leaves something open. Null when it does not; undefined when rows ran out. */
function openIn(rows: Row[], cwd: string): History['open'] | null {
  const answered = new Set<string | undefined>()
  for (const row of rows) {
    if (row.isMeta || !row.message) continue
    const blocks = row.message.content
    for (const { tool_use_id } of blocks) answered.add(tool_use_id)
    const uses = blocks.filter(({ type }) => type === 'tool_use')
    const pending = uses.find(({ id }) => !answered.has(id))
    if (pending?.name) {
      const call = callIn(pending.name, pending.input ?? {}, cwd)
      return { kind: 'dialog', at: timeOf(row), call, dialog: dialogOf(call, pending.input ?? {}) }
    }
    const text = textOf(row)
    // What a slash command such as /model leaves behind is no answer to the agent.
    if (!text || /^<(command-name|local-command)/.test(text)) continue
    const ended =
      row.type === 'assistant' && !uses.length && answered.size <= 1 && row.message.stop_reason !== 'tool_use'
    return ended ? { kind: 'ending', at: timeOf(row), text } : null
  }
  return undefined
}

export function history(session: Session): History {
  const path = transcriptOf(session)
  let found: History = {}
  for (const bytes of path ? WINDOWS : []) {
    const rows = [...rowsOf(path as string, bytes)]
    const open = openIn(rows, session.cwd)
    const typed = rows.filter(
      (row) =>
        row.type === 'user' &&
        !row.isMeta &&
        !row.isCompactSummary &&
        (originOf(row) ?? 'human') === 'human' &&
        /^[^<[]/.test(textOf(row)),
    )
    const prompts = typed.map(textOf)
    found = { open: open ?? undefined, prompts, typedAt: typed[0] && timeOf(typed[0]) }
    if (open !== undefined && (prompts.length || bytes > (WINDOWS[0] as number))) break
  }
  return found
}

const LOOK_AFTER = [0, 40, 100, 250, 600, 2000, 5000]

/** A command hook fires for every prompt alike. Only the transcript's row, written a moment later, says who sent it. */
export function followPrompt(event: SessionEvent, emit: (event: SessionEvent) => void): void {
  if (event.type !== 'prompt' || event.typed !== undefined) return
  const at = Date.now()
  const { session, text } = event
  // A slash command is stored as its name and its arguments apart.
  const sample = (text.startsWith('/') ? (text.split(/\s/)[0] as string).slice(1) : text.trim()).slice(0, 200)
  const typed = () => emit({ type: 'owner.typed', text, at, session })

  function look(attempt: number): void {
    if (!session.transcript || !existsSync(session.transcript)) {
      if (attempt === 0) typed()
      return
    }
    for (const row of rowsOf(session.transcript, WINDOWS[0] as number)) {
      if (row.type === 'assistant' && timeOf(row) < at) break
      if (row.type === 'assistant' || !originOf(row) || !textOf(row).includes(sample)) continue
      if (originOf(row) === 'human') typed()
      return
    }
    const delay = LOOK_AFTER[attempt + 1]
    if (delay) setTimeout(look, delay, attempt + 1).unref()
  }
  look(0)
}
