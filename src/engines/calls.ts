import { createHash } from 'node:crypto'
import { withTilde } from '../base/paths.ts'
import { redact } from '../base/redact.ts'
import { clip, fenced, oneLine } from '../base/text.ts'
import type { Call, Dialog, Tool } from '../sessions/events.ts'

export const LONGEST_DETAIL = 8000

function identityOf(tool: Tool): unknown {
  if (tool.kind === 'picker') return tool.questions.map(({ question }) => question)
  if (tool.kind === 'shell') return tool.command
  return 'paths' in tool ? tool.paths : null
}

/**
 * A dialog's event seldom has a call id, and a result's input may differ from the call's, so a call's key is made of
 * what stays the same: the command, the paths or the questions, and whatever `more` the adapter can rely on.
 */
export function callOf(name: string, tool: Tool, more: unknown = null): Call {
  const identity = JSON.stringify([
    tool.kind === 'other' || tool.kind === 'mcp' ? name : tool.kind,
    identityOf(tool),
    more,
  ])
  return { key: createHash('sha256').update(identity).digest('base64url').slice(0, 22), name, tool }
}

const block = (text: string, language: string) =>
  fenced(clip(redact(text.slice(0, LONGEST_DETAIL * 2)), LONGEST_DETAIL), language)

/** A replacement as the lines of a diff. */
export function diffOf(before = '', after = ''): string {
  const marked = (mark: string, text: string) =>
    text ? text.slice(0, LONGEST_DETAIL).replace(/\n$/, '').replace(/^/gm, mark) : []
  return [marked('- ', before), marked('+ ', after)].flat().join('\n')
}

/** What a permission prompt says on the desk, the same for every engine. `always` describes its "don't ask again". */
export function permissionFor(
  { name, tool }: Call,
  { reason, diff, input, always }: { reason?: string; diff?: string; input?: unknown; always?: string },
): Dialog {
  const permission = (question: string, detail: string): Dialog => ({
    kind: 'permission',
    question,
    always,
    detail: [reason, detail].filter(Boolean).join('\n\n'),
  })
  if (tool.kind === 'shell') {
    const line = oneLine(redact(tool.command.slice(0, 2000)), 120)
    return permission(`Run ${line}`, line === tool.command ? '' : block(tool.command, 'sh'))
  }
  if ('paths' in tool && tool.paths.length)
    return permission(
      `${name} ${tool.paths.map((path) => withTilde(path)).join(', ')}`,
      diff ? block(diff, 'diff') : '',
    )
  return permission(
    `Use ${tool.kind === 'mcp' ? `${tool.server}: ${tool.tool}` : name}`,
    input === undefined ? '' : block(JSON.stringify(input, null, 2), 'json'),
  )
}

/** The files that a patch in the `*** Begin Patch` format adds, changes, moves or deletes. */
export const pathsInPatch = (patch: string): string[] =>
  [...patch.matchAll(/^[ \t]*\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.+)$/gm)].map(([, path = '']) =>
    path.trim(),
  )
