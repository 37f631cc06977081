import type { Command } from 'commander'

export const up = (program: Command) =>
  program
    .command('up')
    .description('Start the daemon, connect the engines found and open the desk')
    .option('-y, --yes', "consent to the listed changes to the engines' config")
    .option('--no-open', 'do not open a browser')
    .option('--note <text>', 'a standing note that every session is given; "" removes it')
    .action(async (options) => (await import('../up.ts')).up(options))
