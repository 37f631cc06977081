import type { Command } from 'commander'

export const demo = (program: Command) =>
  program
    .command('demo')
    .description('Run simulated sessions on a throwaway desk. Needs no agent or account')
    .option('--no-open', 'do not open a browser')
    .action(async (options) => (await import('../demo/demo.ts')).demo(options))
