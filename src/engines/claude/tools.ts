import { createHash } from 'node:crypto'
import { resolve } from 'node:path'
import { expandHome, withTilde } from '../../base/paths.ts'
import { redact } from '../../base/redact.ts'
import { clip, fenced, oneLine } from '../../base/text.ts'
import type { Call, Dialog, Question, Tool } from '../../sessions/events.ts'
import { questionsSchema } from './payload.ts'

type Input = Record<string, unknown>

const SHELLS = ['Bash', 'Monitor']
const EDITORS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit']
const READERS = ['Read', 'Grep']
const PLAN = 'ExitPlanMode'
const LONGEST_DETAIL = 8000

const textAt = (input: Input, ...keys: string[]) =>
  keys.map((key) => input[key]).find((value) => typeof value === 'string')

export function questionsOf(input: Input): Question[] | undefined {
  return questionsSchema
    .safeParse(input.questions)
    .data?.map(({ multiSelect, ...question }) => ({ ...question, multi: multiSelect }))
}

function toolOf(name: string, input: Input, cwd: string): Tool {
  const command = textAt(input, 'command')
  const path = textAt(input, 'file_path', 'notebook_path', 'path')
  const paths = path === undefined ? [] : [resolve(cwd, expandHome(path))]
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  const questions = name === 'AskUserQuestion' ? questionsOf(input) : undefined
  if (SHELLS.includes(name) && command !== undefined) return { kind: 'shell', command }
  if (EDITORS.includes(name)) return { kind: 'edit', paths }
  if (READERS.includes(name)) return { kind: 'read', paths }
  if (server && tool) return { kind: 'mcp', server, tool, input }
  return questions ? { kind: 'picker', questions } : { kind: 'other' }
}

/** A dialog's event has no call id, and a result's input differs from the call's, so the key is what stays the same. */
function identityOf(name: string, tool: Tool, input: Input): unknown {
  if (tool.kind === 'picker') return tool.questions.map(({ question }) => question)
  if (tool.kind === 'shell') return tool.command
  if (tool.kind === 'edit') return [tool.paths, textAt(input, 'old_string', 'content')?.slice(0, 1000)]
  if (tool.kind === 'read') return tool.paths
  return name === PLAN ? null : Object.entries(input).sort(([a], [b]) => a.localeCompare(b))
}

export function callOf(name: string, input: Input, cwd = '/'): Call {
  const tool = toolOf(name, input, cwd)
  const key = createHash('sha256')
    .update(JSON.stringify([name, identityOf(name, tool, input)]))
    .digest('base64url')
    .slice(0, 22)
  return { key, name, tool }
}

const detail = (text: string, language: string) =>
  fenced(clip(redact(text.slice(0, LONGEST_DETAIL * 2)), LONGEST_DETAIL), language)

function diffOf(input: Input): string {
  const marked = (mark: string, text?: string) =>
    text ? text.slice(0, LONGEST_DETAIL).replace(/\n$/, '').replace(/^/gm, mark) : []
  const edits = Array.isArray(input.edits)
    ? (input.edits as Input[]).slice(0, 50).map((edit) => ({ ...edit }))
    : [input]
  return edits
    .flatMap((edit) =>
      [
        marked('- ', textAt(edit, 'old_string')),
        marked('+ ', textAt(edit, 'new_string', 'content', 'new_source')),
      ].flat(),
    )
    .join('\n')
}

/** The engine's "don't ask again" in words, so that the owner knows what it would allow. */
function describe(suggestion: Input): string {
  const rules = Array.isArray(suggestion.rules) ? (suggestion.rules as Input[]) : []
  const what = [
    ...rules.map((rule) => (rule?.ruleContent ? `${rule.toolName}(${rule.ruleContent})` : rule?.toolName)),
    suggestion.mode && `mode ${suggestion.mode}`,
    suggestion.directories && `access to ${suggestion.directories}`,
  ].filter(Boolean)
  return `${what.join(', ') || suggestion.type} ${suggestion.destination === 'session' ? 'for this session' : 'from now on'}`
}

export function dialogOf({ name, tool }: Call, input: Input, suggestions: Input[] = []): Dialog {
  if (tool.kind === 'picker') return tool
  if (name === PLAN) return { kind: 'plan', plan: textAt(input, 'plan') ?? '' }
  const always = suggestions.map(describe).join('; ') || undefined
  const permission = (question: string, detail: string): Dialog => ({ kind: 'permission', question, detail, always })
  if (tool.kind === 'shell') {
    const line = oneLine(redact(tool.command.slice(0, 2000)), 120)
    const whole = line === tool.command ? [] : detail(tool.command, 'sh')
    return permission(`Run ${line}`, [textAt(input, 'description') ?? [], whole].flat().join('\n\n'))
  }
  const [path] = 'paths' in tool ? tool.paths : []
  if (path) return permission(`${name} ${withTilde(path)}`, tool.kind === 'edit' ? detail(diffOf(input), 'diff') : '')
  return permission(
    `Use ${tool.kind === 'mcp' ? `${tool.server}: ${tool.tool}` : name}`,
    detail(JSON.stringify(input, null, 2), 'json'),
  )
}
