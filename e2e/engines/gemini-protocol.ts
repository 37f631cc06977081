import { toldIn } from '../harness/protocols.ts'

const textOf = ({ text, functionResponse }) => text ?? Object.values(functionResponse?.response ?? {}).join('\n')

/** Google's generateContent, streamed. */
export const generateContent = {
  path: /:streamGenerateContent/,
  read: ({ contents, tools }) => ({
    ...toldIn(contents.map(({ role, parts }) => ({ own: role === 'model', text: parts.map(textOf).join('\n') }))),
    side: !tools?.length,
  }),
  write(blocks, send) {
    const parts = blocks.map(({ type, text, name, input }) =>
      type === 'text' ? { text } : { functionCall: { name, args: input } },
    )
    send({
      candidates: [{ content: { role: 'model', parts }, finishReason: 'STOP' }],
      usageMetadata: { promptTokenCount: 10, candidatesTokenCount: 5, totalTokenCount: 15 },
    })
  },
}
