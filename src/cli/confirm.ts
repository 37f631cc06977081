import { createInterface } from 'node:readline/promises'

export const atTerminal = (): boolean => Boolean(process.stdin.isTTY && process.stdout.isTTY)

/** Ctrl-C and the end of input mean no. */
export async function confirm(question: string): Promise<boolean> {
  const terminal = createInterface({ input: process.stdin, output: process.stdout })
  const closed = new Promise<string>((resolve) => terminal.on('close', () => resolve('no')))
  const answer = await Promise.race([terminal.question(`${question} [Y/n] `), closed]).catch(() => 'no')
  terminal.close()
  return /^(y|yes|)$/i.test(answer.trim())
}
