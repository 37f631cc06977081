import { resolve } from 'node:path'
import type { Call, Dialog, Question, Tool } from '../../sessions/events.ts'
import { callOf, pathsInPatch, permissionFor } from '../calls.ts'
import { textAt } from '../lenient.ts'
import { type Payload, questionsSchema } from './payload.ts'

type Made = NonNullable<Payload['call']>
type Request = NonNullable<Payload['request']>

/** Built-in tools whose names look like a server's. */
const BUILT_IN = /^(plan_(enter|exit)|doom_loop|external_directory|(list|read)_mcp_resource\w*)$/
/** Prompts that are about something other than the call itself. */
const REASONS: Record<string, string> = {
  external_directory: 'It reaches outside the project',
  doom_loop: 'It has made the same call three times in a row',
}

const questionsIn = (given: unknown): Question[] | undefined =>
  questionsSchema.safeParse(given).data?.map(({ multiple, ...question }) => ({ ...question, multi: multiple }))

/** An MCP tool is named `server_tool`, and either half may hold underscores. */
function mcpTool({ tool: name, args, servers }: Made): Tool | undefined {
  const [configured] = servers
    .map((server) => server.replace(/[^\w-]/g, '_'))
    .filter((server) => name.startsWith(`${server}_`))
    .sort((a, b) => b.length - a.length)
  const server = configured ?? /^([^_]+)_./.exec(name)?.[1]
  if (!server || BUILT_IN.test(name)) return undefined
  return { kind: 'mcp', server, tool: name.slice(server.length + 1), input: args }
}

function patchTool(patch: string, directory: string): Tool {
  const lines = (mark: string) =>
    patch
      .split('\n')
      .flatMap((line) => (line.startsWith(mark) ? line.slice(1) : []))
      .join('\n')
  // A patch that only adds or deletes files replaces them whole.
  const change = { before: patch.includes('*** Update File:') ? lines('-') : undefined, after: lines('+') }
  return { kind: 'edit', paths: pathsInPatch(patch).map((path) => resolve(directory, path)), change }
}

function toolOf(made: Made, directory: string): Tool {
  const { args } = made
  const pathsAt = (key: string) => [textAt(args, key) ?? []].flat().map((path) => resolve(directory, path))
  switch (made.tool) {
    case 'bash':
    case 'shell': {
      const command = textAt(args, 'command')
      return command === undefined ? { kind: 'other' } : { kind: 'shell', command, cwd: pathsAt('workdir')[0] }
    }
    case 'edit':
    case 'write': {
      const change = {
        before: textAt(args, 'oldString') || undefined,
        after: textAt(args, 'newString', 'content') ?? '',
      }
      return { kind: 'edit', paths: pathsAt('filePath'), change }
    }
    case 'apply_patch':
      return patchTool(textAt(args, 'patchText') ?? '', directory)
    case 'read':
      return { kind: 'read', paths: pathsAt('filePath') }
    case 'grep':
      return { kind: 'read', paths: pathsAt('path') }
    case 'question': {
      const questions = questionsIn(args.questions)
      return questions ? { kind: 'picker', questions } : { kind: 'other' }
    }
    default:
      return mcpTool(made) ?? { kind: 'other' }
  }
}

/** A dialog that belongs to no call stands for one. */
const standIn = ({ id, permission, metadata, questions }: Request): Made => ({
  id,
  tool: permission ?? 'question',
  args: permission ? metadata : { questions },
  servers: [],
})

export function callIn({ call, request, session }: Payload): Call | undefined {
  const made = call ?? (request && standIn(request))
  return made && callOf(made.tool, toolOf(made, session.directory ?? '/'), made.id)
}

export function dialogIn({ request, call: made }: Payload, call: Call): Dialog | undefined {
  if (!request) return undefined
  const { permission, patterns, always, metadata } = request
  const questions = questionsIn(request.questions)
  if (!permission) return questions && { kind: 'picker', questions }
  return permissionFor(call, {
    input: made?.args ?? metadata,
    reason: Object.hasOwn(REASONS, permission) ? `${REASONS[permission]}: ${patterns.join(', ')}` : undefined,
    diff: textAt(metadata, 'diff'),
    always: always.length ? `${permission}: ${always.join(', ')} until OpenCode restarts` : undefined,
  })
}
