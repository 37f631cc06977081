import { resolve } from 'node:path'
import { expandHome } from '../../base/paths.ts'
import type { Call, Dialog, Question, Tool } from '../../sessions/events.ts'
import { callOf, diffOf, permissionFor } from '../calls.ts'
import { textAt } from '../lenient.ts'
import { questionsSchema } from './payload.ts'

type Input = Record<string, unknown>

const SHELLS = ['Bash', 'Monitor']
const EDITORS = ['Edit', 'MultiEdit', 'Write', 'NotebookEdit']
const READERS = ['Read', 'Grep']
const PLAN = 'ExitPlanMode'

export function questionsOf(input: Input): Question[] | undefined {
  return questionsSchema
    .safeParse(input.questions)
    .data?.map(({ multiSelect, ...question }) => ({ ...question, multi: multiSelect }))
}

function changeIn(input: Input): { before?: string; after: string } {
  const edits: Input[] = Array.isArray(input.edits) ? input.edits.map((edit) => ({ ...edit })) : [input]
  const joined = (...keys: string[]) => edits.flatMap((edit) => textAt(edit, ...keys) ?? []).join('\n')
  return {
    before: 'content' in input ? undefined : joined('old_string'),
    after: joined('new_string', 'content', 'new_source'),
  }
}

function toolOf(name: string, input: Input, cwd: string): Tool {
  const command = textAt(input, 'command')
  const path = textAt(input, 'file_path', 'notebook_path', 'path')
  const paths = path === undefined ? [] : [resolve(cwd, expandHome(path))]
  const [, server, tool] = /^mcp__(.+?)__(.+)$/.exec(name) ?? []
  const questions = name === 'AskUserQuestion' ? questionsOf(input) : undefined
  if (SHELLS.includes(name) && command !== undefined)
    return { kind: 'shell', command, background: input.run_in_background === true || undefined }
  if (EDITORS.includes(name)) return { kind: 'edit', paths, change: changeIn(input) }
  if (READERS.includes(name)) return { kind: 'read', paths }
  if (server && tool) return { kind: 'mcp', server, tool, input }
  return questions ? { kind: 'picker', questions } : { kind: 'other' }
}

export function callIn(name: string, input: Input, cwd = '/'): Call {
  const tool = toolOf(name, input, cwd)
  if (tool.kind === 'edit')
    return callOf(
      name,
      tool,
      [tool.change?.before, tool.change?.after].map((text) => text?.slice(0, 100_000)),
    )
  const byInput = (tool.kind === 'other' || tool.kind === 'mcp') && name !== PLAN
  return callOf(name, tool, byInput ? Object.entries(input).sort(([a], [b]) => a.localeCompare(b)) : null)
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

export function dialogOf(call: Call, input: Input, suggestions: Input[] = []): Dialog {
  if (call.tool.kind === 'picker') return call.tool
  if (call.name === PLAN) return { kind: 'plan', plan: textAt(input, 'plan') ?? '' }
  const change = call.tool.kind === 'edit' ? call.tool.change : undefined
  return permissionFor(call, {
    input,
    reason: call.tool.kind === 'shell' ? textAt(input, 'description') : undefined,
    diff: change && diffOf(change.before, change.after),
    always: suggestions.map(describe).join('; ') || undefined,
  })
}
