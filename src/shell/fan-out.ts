import { type FindCall, parseFd, parseFind } from './find.ts'
import { parseLeadingOptions } from './options.ts'
import type { Launch, Opener, Opening, Word } from './types.ts'
import { fieldsOf, joinWords, literal, splitWord, unknown } from './word.ts'

const MOST_FILLED = 64 * 1024
/** An unknown item is written as this variable, so that it keeps its origin when a shell parses the text again. */
const ITEM = 'ITEM'

const unknownItem = (items: Word[]): Word => unknown(`$${ITEM}`, joinWords(items).from)

/** One launch for each item, with the item in the place of the marker. */
function fill(command: Word[], marker: string, items: Word[]): Launch[] {
  const size = command.reduce((sum, word) => sum + word.text.length + 50, 0)
  const cost = items.reduce((sum, item) => sum + size * (1 + item.text.length / 100), 0)
  return (cost > MOST_FILLED ? [unknownItem(items)] : items).map((item) => {
    const value = item.known || item.head ? item : unknownItem([item])
    const argv = command.map((word) =>
      word.head.includes(marker)
        ? joinWords(splitWord(word, marker).flatMap((piece, index) => (index ? [value, piece] : [piece])))
        : word,
    )
    return { argv, env: [[ITEM, value]], repeats: true, drainsStdin: true }
  })
}

export const openFind: Opener = ({ args }) => runOnFound(parseFind(args))

export const openFd: Opener = ({ args }) => runOnFound(parseFd(args))

function runOnFound({ commands, found }: FindCall): Opening | undefined {
  if (!commands.length) return undefined
  const items = commands.length * found.length > 256 ? [unknownItem(found)] : found
  return { opens: 'command', launches: commands.flatMap((command) => fill(command, '{}', items)) }
}

function itemsOf(input: Word | undefined, separator: RegExp): Word[] {
  const items = input ? fieldsOf(input, separator) : []
  return items.length ? items : [unknown('$INPUT')]
}

export const openXargs: Opener = (invocation, around) => {
  const options = parseLeadingOptions(
    invocation.args,
    '-a -d -E -I -J -L -n -P -R -s -S --arg-file --delimiter --max-args --max-procs --max-chars',
  )
  const command = options.operands.length ? options.operands : [literal('echo')]
  const marker = options.value('-I', '-J', '--replace')?.text ?? (options.has('-i', '--replace') ? '{}' : undefined)
  const input = options.has('-a', '--arg-file') ? undefined : around.readStdin(invocation)
  const items = itemsOf(input, marker || options.has('-0', '-d') ? /\n/ : /\s+/)
  if (marker) return { opens: 'command', launches: fill(command, marker, items) }
  const singly = options.value('-n', '--max-args')?.text === '1'
  const launches = singly
    ? fill([...command, literal('\0')], '\0', items)
    : [{ argv: command.concat(items), repeats: true, drainsStdin: true }]
  return { opens: 'command', launches }
}

/** GNU parallel joins its command into shell text; with no command, each item is one. */
export const openParallel: Opener = (invocation, around) => {
  const options = parseLeadingOptions(invocation.args, '-j -P -n -N -I -a -S --jobs --halt --delay --joblog --colsep')
  const { operands } = options
  const split = operands.findIndex((word) => word.text === ':::')
  const items = split < 0 ? itemsOf(around.readStdin(invocation), /\n/) : operands.slice(split + 1)
  const command = joinWords(split < 0 ? operands : operands.slice(0, split), ' ')
  const marker = options.value('-I')?.text || '{}'
  const template = command.text.includes(marker) ? command : joinWords([command, literal(marker)], ' ')
  return { opens: 'text', launches: fill([literal('sh'), literal('-c'), template], marker, items) }
}
