import type { Command } from 'commander'

export const desk = (program: Command) =>
  program
    .command('desk')
    .description('Answer cards in this terminal, live, on single keys')
    .action(async () => (await import('../terminal-desk/desk.ts')).desk())
