import type { Command } from 'commander'

export const mcp = (program: Command) =>
  program
    .command('mcp')
    .description('Serve join, report, inbox and ask to any agent, over MCP on standard input and output')
    .action(async () => (await import('../../mcp/server.ts')).serve())
