/** The data of each server-sent event in a stream of text. A heartbeat is an empty string. */
export async function* serverEvents(chunks: AsyncIterable<string>): AsyncGenerator<string> {
  let rest = ''
  for await (const chunk of chunks) {
    const frames = (rest + chunk).split('\n\n')
    rest = frames.pop() ?? ''
    for (const frame of frames) yield frame.startsWith('data: ') ? frame.slice('data: '.length) : ''
  }
}
