import { readdirSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { readIfThere, statOf, tailOf } from '../base/files.ts'
import { type Checkout, findCheckout, repositoryName } from '../base/git.ts'
import { redact } from '../base/redact.ts'
import { clip, fenced } from '../base/text.ts'
import type { Queue } from '../cards/queue.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import {
  exists,
  gitCallOf,
  INTERPRETER,
  type Invocation,
  matchesWildcard,
  namesIn,
  pathOf,
  SHELLS,
  textsOf,
} from '../shell/index.ts'
import type { Action } from './actions/index.ts'
import { short } from './subject.ts'

/** The long runs during which an owner is most likely to push by hand. */
const ROUTINE = /\b(py|vi)?tests?\b|\b(spec|jest|lint|build|typecheck|check|bench|dev|serve|watch)\b/
/** Programs that leave a shell running after the call has returned. */
const LINGERS = /^(tmux|screen|script|at)$/

const wordsOf = ({ program, args }: Invocation) => [program, ...textsOf(args.slice(0, 3))].join(' ').slice(0, 300)
const isRoutine = (invocation: Invocation): boolean =>
  (!invocation.opens && ROUTINE.test(wordsOf(invocation))) ||
  (invocation.parent?.opens === 'script' && ROUTINE.test(wordsOf(invocation.parent)))

const lingers = ({ program, args }: Invocation) =>
  LINGERS.test(program) || (SHELLS.includes(program) && args.every(({ text }) => /^-[il]+$/.test(text)))

/** It runs code that the gate could not read, git's own hooks among it, or types into something that does. */
function couldPush(invocation: Invocation): boolean {
  const { program, name, opens, redirects, cwd } = invocation
  const feedsPipe = redirects.some(
    ({ target }) => statOf(pathOf(target, cwd) ?? '')?.isFIFO() || target.text.startsWith('/dev/pts'),
  )
  const opaque =
    !name.known ||
    name.text.includes('/') ||
    INTERPRETER.test(program) ||
    SHELLS.includes(program) ||
    /^(make|just|task|expect|git (commit|merge|rebase))\b/.test(wordsOf(invocation))
  return (
    feedsPipe ||
    lingers(invocation) ||
    (!opens && !isRoutine(invocation) && (opaque || /\b(push|sync|ship|release|deploy)/.test(wordsOf(invocation))))
  )
}

const sizeOf = (file: string) => statOf(file)?.size ?? 0

/** The reflogs of the remotes' protected branches. Those of the usual names are listed even before they exist. */
function reflogsOf({ commonDir }: Checkout, patterns: string[]): string[] {
  return namesIn(join(commonDir, 'refs/remotes')).flatMap((remote) => {
    const folder = join(commonDir, 'logs/refs/remotes', remote)
    const head = join(commonDir, 'refs/remotes', remote, 'HEAD')
    const usual = (exists(head) && readIfThere(head)?.trim().split(`/${remote}/`)[1]) || 'main'
    return [...new Set(['main', 'master', usual, ...patterns])].flatMap((pattern) => {
      if (!pattern.includes('*')) return join(folder, pattern)
      const fixed = join(folder, dirname(pattern.replace(/\*.*/, 'x')))
      const entries = exists(fixed) ? readdirSync(fixed, { recursive: true, withFileTypes: true }) : []
      return entries
        .flatMap((entry) => (entry.isFile() ? join(entry.parentPath, entry.name) : []))
        .filter((file) => matchesWildcard(pattern, relative(folder, file)))
    })
  })
}

interface Watch {
  call: Call
  checkout: Checkout
  patterns: string[]
  sizes: Map<string, number>
  lingers: boolean
}

export type UnseenPushes = ReturnType<typeof createUnseenPushes>

/**
 * Notices a push to a protected branch that got past the gate. A reflog does not say who pushed, so a push is a
 * session's only if it came while a call of that session that could have made it was running in the repository.
 */
export function createUnseenPushes({ queue }: { queue: Queue }) {
  const watches = new Map<number, Watch[]>()
  /** The running calls whose pushes the gate saw and let through, with the repositories that they push from. */
  let excused: { session: number; call: string; commonDirs: (string | undefined)[] }[] = []
  /** How much of each reflog has been accounted for. */
  const accounted = new Map<string, number>()

  function check(session: Session, watch: Watch): void {
    const { commonDir } = watch.checkout
    for (const file of reflogsOf(watch.checkout, watch.patterns)) {
      const size = sizeOf(file)
      const known = accounted.get(file) ?? 0
      const from = Math.max(watch.sizes.get(file) ?? 0, known <= size ? known : 0)
      if (size <= from) continue
      accounted.set(file, size)
      const target = relative(join(commonDir, 'logs/refs/remotes'), file)
      if (excused.some(({ commonDirs }) => commonDirs.includes(commonDir))) continue
      for (const [, before, after] of tailOf(file, size - from).matchAll(/^(\w+) (\w+) .*\tupdate by push$/gm)) {
        const { tool, name } = watch.call
        queue.raise(session, {
          kind: 'alert',
          route: 'mail',
          critical: true,
          question: `${target} of ${repositoryName(watch.checkout)} was pushed to (${short(before)} → ${short(after)}) without your go`,
          context: `It happened while ${session.name} ran this:\n\n${fenced(clip(redact(tool.kind === 'shell' ? tool.command.slice(0, 4000) : name), 2000), 'sh')}\n\nIf the push was your own, drop this card.`,
          options: [
            { id: 'stop', label: 'Stop, and tell me what was pushed and how' },
            { id: 'keep', label: 'It can stay, but ask first next time' },
          ],
        })
      }
    }
  }

  return {
    begin(
      session: Session,
      call: Call,
      checkout: Checkout | undefined,
      patterns: string[],
      invocations: Invocation[],
      actions: Action[],
    ): void {
      const pushes = invocations.map(gitCallOf).filter((git) => git?.subcommand === 'push')
      const dirs = [...pushes.map((git) => git?.dir), ...actions.map(({ dir }) => dir)]
      if (dirs.length)
        excused.push({
          session: session.key,
          call: call.key,
          commonDirs: dirs.map((dir) => (dir ? findCheckout(dir) : checkout)?.commonDir),
        })
      if (
        !checkout ||
        !(call.tool.kind === 'mcp' ? /exec|run|shell|term|git/i.test(call.name) : invocations.some(couldPush))
      )
        return
      const sizes = new Map(reflogsOf(checkout, patterns).map((file) => [file, sizeOf(file)]))
      const background =
        call.tool.kind === 'shell' &&
        (call.tool.background || /[^&>|]&\s*($|[^&>\d])/.test(call.tool.command.slice(-2000)))
      const earlier = (watches.get(session.key) ?? []).slice(-20)
      watches.set(session.key, [
        ...earlier,
        { call, checkout, patterns, sizes, lingers: background || invocations.some(lingers) },
      ])
    },

    /** A call has ended; with none named, the whole turn has. */
    end(session: Session, call?: Call): void {
      const open = watches.get(session.key) ?? []
      const ending = excused.filter((each) => each.session === session.key && (!call || each.call === call.key))
      // Every watch reads past an excused push while its excuse still stands.
      for (const watch of ending.length ? [...watches.values()].flat() : open)
        if (open.includes(watch) || ending.some(({ commonDirs }) => commonDirs.includes(watch.checkout.commonDir)))
          check(session, watch)
      excused = excused.filter((each) => !ending.includes(each))
      const rest = open.filter((watch) => call && (watch.lingers || watch.call.key !== call.key))
      if (rest.length) watches.set(session.key, rest)
      else watches.delete(session.key)
    },
  }
}
