import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'
import { messages } from './protocols.ts'

export const say = (text) => [{ type: 'text', text }]
export const call = (name, input) => [{ type: 'tool_use', name, input }]
export const bash = (command) => call('Bash', { command, description: 'Run a command' })
export const picker = (question, labels, more = {}) => ({
  question,
  header: 'Choice',
  multiSelect: false,
  options: labels.map((label) => ({ label, description: `Use ${label}` })),
  ...more,
})

/**
 * A scripted model on loopback. `script(...steps)` returns a prompt; a conversation that
 * was last given that prompt gets one step per request, and "ok" once they run out. A step may be a function of the
 * request.
 */
export async function startModel() {
  const protocols = new Set([messages])
  const scripts = []
  const requests = []
  let ids = 0

  async function nextStep(request) {
    const marker = [...request.all.matchAll(/RUN:(\d+)/g)].at(-1)
    const step = scripts[marker?.[1]]?.shift() ?? say('ok')
    return typeof step === 'function' ? step(request) : step
  }

  const server = createServer(async (incoming, response) => {
    const protocol = incoming.method === 'POST' && [...protocols].find(({ path }) => path.test(incoming.url))
    if (!protocol) return response.writeHead(404).end()
    const at = performance.now()
    const body = await json(incoming)
    const request = { at, body, ...protocol.read(body) }
    requests.push(request)
    const step = request.side ? say('<summary>A summary</summary>') : await nextStep(request)
    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const send = (data, event) =>
      response.write(
        `${event ? `event: ${event}\n` : ''}data: ${typeof data === 'string' ? data : JSON.stringify(data)}\n\n`,
      )
    protocol.write(
      step.map((block) => ({ ...block, id: `toolu_${++ids}` })),
      send,
      body,
    )
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    /**
     * A protocol has a `path` pattern; `read(body)` gives `all` and `latest` (what the model was told, in all and since
     * it last spoke) and `side` (a request for a title or the like); `write(blocks, send, body)` streams a step.
     */
    speak: (protocol) => protocols.add(protocol),
    script: (...steps) => `RUN:${scripts.push(steps) - 1}`,
    close: () => server.close().closeAllConnections(),
  }
}
