import { toldIn } from '../harness/protocols.ts'

const textOf = (content) =>
  typeof content === 'string'
    ? content
    : (content ?? []).map((part) => part.text ?? part.encrypted_content ?? '').join('\n')

const isOwn = ({ role, type = '' }) => role === 'assistant' || type.endsWith('_call')

function itemOf({ type, text, id, name, namespace, input }) {
  if (type === 'text')
    return { type: 'message', id: `msg_${id}`, role: 'assistant', content: [{ type: 'output_text', text }] }
  return typeof input === 'string'
    ? { type: 'custom_tool_call', call_id: id, name, input }
    : { type: 'function_call', call_id: id, name, namespace, arguments: JSON.stringify(input) }
}

/** OpenAI's Responses API. A call whose input is a string goes to a custom tool. */
export const responses = {
  path: /^\/v1\/responses/,
  read(body) {
    const told = toldIn(body.input.map((item) => ({ own: isOwn(item), text: textOf(item.content ?? item.output) })))
    return { ...told, side: Boolean(body.text?.format) || /CONTEXT CHECKPOINT COMPACTION/.test(told.latest) }
  },
  write(blocks, send) {
    const event = (type, data) => send({ type, ...data }, type)
    const id = `resp_${blocks[0].id}`
    event('response.created', { response: { id } })
    if (blocks[0].type === 'failure')
      return event('response.failed', { response: { id, error: { code: 'invalid_prompt', message: blocks[0].text } } })
    for (const block of blocks) event('response.output_item.done', { item: itemOf(block) })
    event('response.completed', { response: { id, usage: { input_tokens: 10, output_tokens: 5, total_tokens: 15 } } })
  },
}
