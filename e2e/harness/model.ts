import { once } from 'node:events'
import { createServer } from 'node:http'
import { json } from 'node:stream/consumers'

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

const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n')

/**
 * A scripted model that speaks the Messages API on loopback. `script(...steps)` returns a prompt; a conversation that
 * was last given that prompt gets one step per request, and "ok" once they run out. A step may be a function of the
 * request.
 */
export async function startModel() {
  const scripts = []
  const requests = []
  let ids = 0

  async function nextStep(request) {
    const marker = [...request.all.matchAll(/RUN:(\d+)/g)].at(-1)
    const step = scripts[marker?.[1]]?.shift() ?? say('ok')
    return typeof step === 'function' ? step(request) : step
  }

  const server = createServer(async (incoming, response) => {
    if (incoming.method !== 'POST' || !incoming.url.startsWith('/v1/messages')) return response.writeHead(404).end()
    const at = performance.now()
    const body = await json(incoming)
    const told = body.messages.filter((message) => message.role !== 'assistant')
    const latest = body.messages.slice(body.messages.findLastIndex((message) => message.role === 'assistant') + 1)
    const request = {
      at,
      body,
      session: JSON.parse(body.metadata?.user_id ?? '{}').session_id,
      all: told.map((message) => textOf(message.content)).join('\n'),
      latest: latest.map((message) => textOf(message.content)).join('\n'),
      side: !body.tools?.length,
    }
    requests.push(request)
    const compacting = /create a detailed summary of the conversation/.test(request.latest)
    const blocks = request.side || compacting ? say('<summary>A summary</summary>') : await nextStep(request)

    response.writeHead(200, { 'content-type': 'text/event-stream' })
    const send = (type, data) => response.write(`event: ${type}\ndata: ${JSON.stringify({ type, ...data })}\n\n`)
    const usage = { input_tokens: 10, output_tokens: 5 }
    send('message_start', {
      message: { id: `msg_${++ids}`, type: 'message', role: 'assistant', model: body.model, content: [], usage },
    })
    blocks.forEach((block, index) => {
      const isText = block.type === 'text'
      send('content_block_start', {
        index,
        content_block: isText ? { type: 'text', text: '' } : { ...block, id: `toolu_${++ids}`, input: {} },
      })
      send('content_block_delta', {
        index,
        delta: isText
          ? { type: 'text_delta', text: block.text }
          : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) },
      })
      send('content_block_stop', { index })
    })
    const stop_reason = blocks.some((block) => block.type === 'tool_use') ? 'tool_use' : 'end_turn'
    send('message_delta', { delta: { stop_reason }, usage })
    send('message_stop', {})
    response.end()
  })
  await once(server.listen(0, '127.0.0.1'), 'listening')

  return {
    url: `http://127.0.0.1:${server.address().port}`,
    requests,
    script: (...steps) => `RUN:${scripts.push(steps) - 1}`,
    close: () => server.close().closeAllConnections(),
  }
}
