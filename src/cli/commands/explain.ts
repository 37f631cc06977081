import { Argument, type Command } from 'commander'

export const explain = (program: Command) =>
  program
    .command('explain')
    .description("Show what Rostrum's own classifier decides, and why. Needs no daemon")
    .addArgument(
      new Argument('<what>', "a shell command, run in this folder, or an agent's final message").choices([
        'command',
        'ending',
      ]),
    )
    .argument('[text]', 'by default, standard input')
    .option('--json', 'print JSON; with no text, read lines of {"text": …} and answer each with a line')
    .action(async (what, text, options) => (await import('../explain.ts')).explain(what, text, options))
