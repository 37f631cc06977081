import type { Command } from 'commander'
import { messageOf, RostrumError } from '../../base/errors.ts'
import { pathsIn } from '../../base/paths.ts'
import { VARIABLES } from '../../engines/variables.ts'
import { answerHook, readPayload } from '../hook.ts'

export const hook = (program: Command) =>
  program
    .command('hook')
    .description("For an engine: read a command hook's payload, and print its reply")
    .argument('<engine>', Object.keys(VARIABLES).join(', '))
    .option('--timed-out', 'the daemon has had its two seconds, so decide without it')
    .action(async (engine: string, { timedOut }) => {
      if (!Object.hasOwn(VARIABLES, engine)) throw new RostrumError('usage', `There is no engine ${engine}.`)
      try {
        process.stdout.write(
          await answerHook(pathsIn(), engine, await readPayload(process.stdin), process.env, timedOut),
        )
      } catch (error) {
        // An engine may read any other exit code as a refusal of the tool.
        console.error(`rostrum: ${messageOf(error)}`)
      }
    })
