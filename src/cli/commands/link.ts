import { isUtf8 } from 'node:buffer'
import { readFileSync, statSync } from 'node:fs'
import type { Command } from 'commander'
import { RostrumError } from '../../base/errors.ts'
import { LIMITS } from '../../base/limits.ts'
import { count, quote } from '../../base/text.ts'
import type { OutputOf } from '../../daemon/operations.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'
import { sessionLines } from '../views.ts'

const LINK = ['--link <id>', 'the link; by default your own, or for the owner every link'] as const
const NOTE = ['--note <text>', 'a standing note that every session in the link is given'] as const
const STATE = ['--state <state>', 'working, blocked, idle or done'] as const

const joinLines = ({ id, join }: OutputOf<'link.open'>) => [id, `To join it, run this in a session: ${join}`]

const reportLines = (reports: OutputOf<'link.read'>) =>
  reports.length
    ? reports.flatMap(({ session, state, text }) => [`${session} reports ${state}:`, quote(text)])
    : ['No unread report.']

function readReport(path: string): string {
  if (path !== '-' && !statSync(path, { throwIfNoEntry: false }))
    throw new RostrumError('missing', `There is no file ${path}.`)
  if (path !== '-' && statSync(path).isDirectory()) throw new RostrumError('usage', `${path} is a folder.`)
  if (path !== '-' && statSync(path).size > LIMITS.report * 4)
    throw new RostrumError(
      'too_large',
      `${path} is over the limit of ${LIMITS.report} characters.`,
      'Report the result, and give the path.',
    )
  const bytes = readFileSync(path === '-' ? 0 : path)
  if (!isUtf8(bytes))
    throw new RostrumError('usage', `${path} is not UTF-8 text.`, 'Save it as UTF-8, and report again.')
  return new TextDecoder().decode(bytes).replaceAll('\r\n', '\n').trim()
}

export function link(program: Command): void {
  const link = program.command('link').description('Group sessions under a conductor, and report to it')
  const verb = (name: string, description: string) =>
    link.command(name).description(description).option('--json', 'print JSON')

  verb('open', 'Open a link and print its id. A session that opens one conducts it')
    .option(...NOTE)
    .option('--company <slug...>', 'for the owner: the companies whose sessions may join; by default all')
    .action(async ({ note, company, json }) =>
      show({ json }, await call('link.open', { note, companies: company }), joinLines),
    )

  verb('conduct', 'Become the conductor of the link that this session is in')
    .option('--link <id>', 'another link')
    .option(...NOTE)
    .action(async ({ json, ...input }) => show({ json }, await call('link.conduct', input), joinLines))

  verb('close', 'Close a link. The conductor of the link that `up` opened only steps down')
    .option(...LINK)
    .action(async ({ json, ...input }) =>
      show({ json }, await call('link.close', input), ({ id, steppedDown }) => [
        steppedDown ? `You no longer conduct ${id}.` : `${id} is closed.`,
      ]),
    )

  verb('list', "List a link's sessions, with unread reports and undelivered mail")
    .option(...LINK)
    .action(async ({ json, ...input }) =>
      show({ json }, await call('link.list', input), (links) =>
        links.flatMap(({ id, conductor, unread, children }) => [
          `${id}: ${conductor ? `conducted by ${conductor}` : 'no conductor'}, ${count(unread, 'unread report')}`,
          ...(children.length ? sessionLines(children) : ['No session has joined.']),
        ]),
      ),
    )

  verb('read', 'Read the unread reports')
    .option(...LINK)
    .action(async ({ json, ...input }) => show({ json }, await call('link.read', input), reportLines))

  verb('wait', 'Wait for a report and read it. Exits 3 if none comes')
    .option(...LINK)
    .option('--timeout <seconds>', 'how long to wait', Number, 100)
    .action(async ({ json, ...input }) => {
      const reports = await call('link.wait', input, 0)
      if (!reports.length) process.exitCode = 3
      show({ json }, reports, reportLines)
    })

  verb('join', 'Join a link')
    .requiredOption('--link <id>', 'the id that its conductor printed')
    .option('--name <name>', "this session's new name")
    .action(async ({ json, ...input }) =>
      show({ json }, await call('link.join', input), ({ link, name }) => [`Joined ${link} as ${name}.`]),
    )

  verb('leave', 'Leave the link. Its record of this session stays').action(async (options) =>
    show(options, await call('link.leave', {}), ({ link }) => [`Left ${link}.`]),
  )

  verb('report', 'Report a result or a blocker. A blocked report becomes a card')
    .requiredOption(...STATE)
    .option('--text <text>', 'the report')
    .option('--text-file <path>', 'read it from a file, or with - from standard input')
    .action(async ({ state, text, textFile, json }) => {
      if ((text === undefined) === (textFile === undefined))
        throw new RostrumError('usage', 'Give either --text or --text-file.')
      show({ json }, await call('link.report', { state, text: text ?? readReport(textFile) }), ({ card }) => [
        card ? `Reported, and on the owner's desk as ${card}. The answer comes as a message.` : 'Reported.',
      ])
    })

  verb('status', "Show this session's place, or set its state on the board without a report")
    .option(...STATE)
    .option('--note <text>', 'a few words for the board')
    .action(async ({ json, ...input }) =>
      show({ json }, await call('link.status', input), (session) => [
        `${session.name} is in ${session.link ?? 'no link'}.`,
        ...sessionLines([session]),
      ]),
    )

  verb('inbox', "Read this session's mail by hand").action(async (options) =>
    show(options, await call('link.inbox', {}), (mail) => (mail.length ? mail : ['No mail.'])),
  )
}
