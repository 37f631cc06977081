import type { Command } from 'commander'
import { paint, show, table } from '../output.ts'

export const doctor = (program: Command) =>
  program
    .command('doctor')
    .description('Try each link between the engines and the desk, and say how to mend what is broken')
    .option('--json', 'print JSON')
    .action(async (options) => {
      const checks = await (await import('../doctor.ts')).examine()
      if (checks.some(({ ok }) => !ok)) process.exitCode = 1
      show(options, checks, (list) =>
        table(list.map(({ name, detail }) => [name, detail])).flatMap((line, place) =>
          list[place]?.ok
            ? `${paint('green', 'ok  ')}  ${line}`
            : [`${paint('red', 'FAIL')}  ${line}`, `      ${list[place]?.mend}`],
        ),
      )
    })
