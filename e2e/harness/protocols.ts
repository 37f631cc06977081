const textOf = (content) =>
  typeof content === 'string' ? content : (content ?? []).map((block) => block.text ?? textOf(block.content)).join('\n')

/** What the model was told, in all and since it last spoke. A turn is `{ own, text }`. */
export function toldIn(turns) {
  const told = (some) => some.flatMap(({ own, text }) => (own ? [] : text)).join('\n')
  return { all: told(turns), latest: told(turns.slice(turns.findLastIndex(({ own }) => own) + 1)) }
}

const toldBy = ({ messages }) =>
  toldIn(messages.map(({ role, content }) => ({ own: role === 'assistant', text: textOf(content) })))
const callsTool = (blocks) => blocks.some(({ type }) => type === 'tool_use')

/** Anthropic's Messages API. */
export const messages = {
  path: /^\/v1\/messages/,
  read(body) {
    const told = toldBy(body)
    const compacting = /create a detailed summary of the conversation/.test(told.latest)
    return {
      ...told,
      session: JSON.parse(body.metadata?.user_id ?? '{}').session_id,
      side: !body.tools?.length || compacting,
    }
  },
  write(blocks, send, { model }) {
    const event = (type, data) => send({ type, ...data }, type)
    const usage = { input_tokens: 10, output_tokens: 5 }
    event('message_start', {
      message: { id: `msg_${blocks[0].id}`, type: 'message', role: 'assistant', model, content: [], usage },
    })
    blocks.forEach((block, index) => {
      const isText = block.type === 'text'
      const delta = isText
        ? { type: 'text_delta', text: block.text }
        : { type: 'input_json_delta', partial_json: JSON.stringify(block.input) }
      event('content_block_start', {
        index,
        content_block: isText ? { type: 'text', text: '' } : { ...block, input: {} },
      })
      event('content_block_delta', { index, delta })
      event('content_block_stop', { index })
    })
    event('message_delta', { delta: { stop_reason: callsTool(blocks) ? 'tool_use' : 'end_turn' }, usage })
    event('message_stop', {})
  },
}

/** OpenAI's chat completions. */
export const chatCompletions = {
  path: /\/chat\/completions/,
  read: (body) => ({ ...toldBy(body), side: !body.tools?.length }),
  write(blocks, send, { model }) {
    const chunk = (delta, finish_reason = null) =>
      send({
        id: `chat_${blocks[0].id}`,
        object: 'chat.completion.chunk',
        created: 1,
        model,
        choices: [{ index: 0, delta, finish_reason }],
      })
    blocks.forEach(({ type, text, id, name, input }, index) => {
      const call = { index, id, type: 'function', function: { name, arguments: JSON.stringify(input) } }
      chunk({ role: 'assistant', ...(type === 'text' ? { content: text } : { tool_calls: [call] }) })
    })
    chunk({}, callsTool(blocks) ? 'tool_calls' : 'stop')
    send('[DONE]')
  },
}
