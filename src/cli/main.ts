#!/usr/bin/env node
import { CommanderError } from 'commander'
import { codeOf, ERROR_KINDS, messageOf, RostrumError } from '../base/errors.ts'
import { printable } from '../base/text.ts'
import { createProgram } from './program.ts'

/** The one place where a failure is printed and given its exit code. */
function exitCodeFor(error: unknown): number {
  if (error instanceof CommanderError) return error.exitCode === 0 ? 0 : ERROR_KINDS.usage.exit
  const known = error instanceof RostrumError ? error : undefined
  console.error(printable([messageOf(error), known?.hint].filter(Boolean).join('\n')))
  return ERROR_KINDS[known?.kind ?? 'failed'].exit
}

process.stdout.on('error', (error) => process.exit(codeOf(error) === 'EPIPE' ? 0 : exitCodeFor(error)))

createProgram()
  .parseAsync()
  .catch((error) => {
    process.exitCode = exitCodeFor(error)
  })
