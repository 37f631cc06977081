import type { Command } from 'commander'

export const off = (program: Command) =>
  program
    .command('off')
    .description('Stop the daemon and silence the hooks. The data is kept')
    .action(async () => (await import('../switch-off.ts')).off())

export const uninstall = (program: Command) =>
  program
    .command('uninstall')
    .description("Switch off, and remove Rostrum's entries from every engine's config. The data is kept")
    .option('-y, --yes', 'do not ask first')
    .action(async (options) => (await import('../switch-off.ts')).uninstall(options))
