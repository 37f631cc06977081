import { openGhAlias, openGitAlias } from './aliases.ts'
import { openFd, openFind, openParallel, openXargs } from './fan-out.ts'
import { INTERPRETER, openInterpreter } from './interpreters.ts'
import { openMake } from './makefile.ts'
import { openPackageManager, openTaskRunner } from './package-scripts.ts'
import { openScheduler, openScriptFile, openShell, SHELLS } from './shells.ts'
import type { Opener } from './types.ts'
import { openWrapper } from './wrappers.ts'

const ROWS: [programs: string[], Opener][] = [
  [[...SHELLS, '$SHELL'], openShell],
  [['at', 'batch'], openScheduler],
  [['fd', 'fdfind'], openFd],
  [['xargs'], openXargs],
  [['find'], openFind],
  [['parallel'], openParallel],
  [['git'], openGitAlias],
  [['gh'], openGhAlias],
  [['npm', 'pnpm', 'yarn', 'bun'], openPackageManager],
  [['npm-run-all', 'run-s', 'run-p', 'turbo', 'lerna'], openTaskRunner],
  [['make', 'gmake'], openMake],
]

const OPENERS = new Map(ROWS.flatMap(([programs, opener]) => programs.map((program) => [program, opener] as const)))

/** What a program would start in its turn. */
export const openingOf: Opener = (invocation, around) => {
  const { program, name } = invocation
  const opener = OPENERS.get(program) ?? (INTERPRETER.test(program) ? openInterpreter : undefined)
  return (
    openWrapper(invocation, around) ??
    (opener ?? (name.text.includes('/') ? openScriptFile : undefined))?.(invocation, around)
  )
}
