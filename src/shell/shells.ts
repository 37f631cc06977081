import { parseLeadingOptions } from './options.ts'
import type { Invocation, Opener, Surroundings, Word } from './types.ts'
import { pathOf } from './word.ts'

export const SHELLS = ['sh', 'bash', 'zsh', 'dash', 'ksh', 'ash', 'fish']

/** Generated launchers and installed programs: long, full of unknowns, and no part of what the agent decided. */
const BOILERPLATE = /(^|\/)(gradlew|mvnw|configure|activate|nvm\.sh)$|\/node_modules\/|^\/(usr\/)?s?bin\//

/** The text of a script that is named by a path, a process substitution or standard input. */
export function scriptText(file: Word, invocation: Invocation, around: Surroundings): string | undefined {
  if (/^(-|\/dev\/stdin)$/.test(file.text)) return around.readStdin(invocation, true)?.text
  if (file.text.startsWith('<(')) return around.readStdin({ stdin: { kind: 'pipe', from: file.from } }, true)?.text
  const path = invocation.elsewhere ? undefined : pathOf(file, invocation.cwd)
  return path && !BOILERPLATE.test(path) ? around.readFile(path) : undefined
}

export const openShell: Opener = (invocation, around) => {
  const options = parseLeadingOptions(invocation.args, '-o -O --rcfile --init-file')
  const [first, ...params] = options.operands
  if (options.has('-n', '--version', '--help')) return { opens: 'text', launches: [] }
  if (options.has('-c', '--command')) {
    return first && { opens: 'text', launches: [{ source: first.text, zero: params[0], params: params.slice(1) }] }
  }
  if (!first || options.has('-s')) {
    const source = around.readStdin(invocation, true)?.text ?? ''
    return { opens: 'text', launches: [{ source, params: options.operands, drainsStdin: true }] }
  }
  const source = scriptText(first, invocation, around)
  const drainsStdin = /^(-|\/dev\/stdin)$/.test(first.text)
  return source === undefined
    ? undefined
    : { opens: 'script', launches: [{ source, zero: first, params, drainsStdin }] }
}

/** `at` and `batch` give their standard input to a shell, later. */
export const openScheduler: Opener = (invocation, around) => openShell({ ...invocation, args: [] }, around)

/** A program named by its path is followed when it is a shell script. */
export const openScriptFile: Opener = (invocation, around) => {
  const source = scriptText(invocation.name, invocation, around)
  if (source === undefined) return undefined
  const isShell = !source.startsWith('#!') || /^#![^\n]{0,80}\b(ba|z|da|k|a)?sh\b/.test(source)
  return isShell
    ? { opens: 'script', launches: [{ source, zero: invocation.name, params: invocation.args }] }
    : undefined
}
