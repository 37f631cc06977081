import { type CallToolResult, Server, type Tool } from '@modelcontextprotocol/server'
import { serveStdio } from '@modelcontextprotocol/server/stdio'
import { BUILD } from '../base/build.ts'
import { messageOf, RostrumError } from '../base/errors.ts'
import { pathsIn } from '../base/paths.ts'
import type { OperationName } from '../daemon/operations.ts'
import { createCallers } from './callers.ts'
import { createCatalogue } from './catalogue.ts'

const said = (text: string, isError?: true): CallToolResult => ({ content: [{ type: 'text', text }], isError })

/** Mail is read as text, so that its quoting stays on lines of its own. */
function textOf(result: unknown): string {
  const isText = Array.isArray(result) && result.every((item) => typeof item === 'string')
  return isText ? result.join('\n\n') || 'Nothing is waiting.' : JSON.stringify(result)
}

/** Starting or mending Rostrum is the owner's job, so an agent is not given the command for it. */
function adviceOn(error: unknown): string {
  const hint = error instanceof RostrumError ? error.hint : undefined
  const isAway = !(error instanceof RostrumError) || error.kind === 'failed' || hint?.includes('rostrum up')
  return [messageOf(error), isAway ? 'Carry on without it, and say what you need in your reply.' : hint]
    .filter(Boolean)
    .join(' ')
}

/** Serves the daemon's tools on standard input and output, until the agent hangs up. */
export function serve(paths = pathsIn(), env = process.env): void {
  const callers = createCallers(paths, env)
  const catalogue = createCatalogue(paths, callers.nobody)

  // The plain `Server`, because the daemon both declares the tools and checks their input.
  serveStdio(() => {
    const server = new Server(
      { name: 'rostrum', version: BUILD.split('+')[0] as string },
      { capabilities: { tools: {} } },
    )
    server.setRequestHandler('tools/list', async () => ({
      tools: (await catalogue.list()).map(({ name, description, inputSchema }) => ({
        name,
        description,
        inputSchema: inputSchema as Tool['inputSchema'],
      })),
    }))
    server.setRequestHandler('tools/call', async ({ params }) => {
      try {
        const offer = await catalogue.find(params.name)
        if (!offer) return said(`There is no tool ${params.name}.`, true)
        return said(
          textOf(await callers.of(params._meta).call(offer.operation as OperationName, params.arguments ?? {})),
        )
      } catch (error) {
        return said(adviceOn(error), true)
      }
    })
    return server
  })

  const leave = () => callers.leave().finally(() => process.exit())
  process.stdin.once('end', leave)
  for (const signal of ['SIGTERM', 'SIGINT', 'SIGHUP']) process.once(signal, leave)
}
