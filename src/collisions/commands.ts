import { lstatSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { attempt } from '../base/files.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import type { FileClaims } from './claims.ts'
import type { Plan } from './intents.ts'
import type { DirtyPath } from './scan/index.ts'

/** File times come from the kernel's coarse clock, which runs up to a tick behind. */
const TICK_MS = 4

/** One session's command in one worktree. Its times are the wall clock's, as files' are. */
interface Span {
  session: number
  call: string
  root: string
  start: number
  end?: number
  movesHead: boolean
}

/** When a file last changed. For one that is gone, when its folder did. */
function changedAt(path: string): number {
  const stat = attempt(() => lstatSync(path, { throwIfNoEntry: false }))
  return stat?.ctimeMs ?? (path === dirname(path) ? 0 : changedAt(dirname(path)))
}

export type Commands = ReturnType<typeof createCommands>

/** The commands whose changes git has yet to be asked about. What changed during one is probably its session's. */
export function createCommands({ fileClaims }: { fileClaims: FileClaims }) {
  let spans: Span[] = []
  const within = (root: string) => spans.filter((span) => span.root === root)

  return {
    within,

    begin(session: Session, call: Call, { roots, movesHead }: Plan): void {
      for (const root of roots)
        spans.push({ session: session.key, call: call.key, root, start: Date.now() - TICK_MS, movesHead })
    },

    /** A call has ended; with none named, the whole turn has. Returns the worktrees to look at. */
    end(session: Session, call?: Call): string[] {
      const ending = spans.filter(
        (span) => span.session === session.key && span.end === undefined && (!call || span.call === call.key),
      )
      for (const span of ending) span.end = Date.now() + 1
      return ending.map(({ root }) => root)
    },

    attribute(root: string, dirty: DirtyPath[]): void {
      const candidates = within(root)
      for (const { path } of candidates.length ? dirty : []) {
        const at = changedAt(join(root, path))
        // Of commands that overlap, the one that began last is the likeliest: the other is some long run.
        const span = candidates.findLast(({ start, end = Infinity }) => at >= start && at <= end)
        if (span) fileClaims.infer(span.session, join(root, path), root)
      }
    },

    /** A whole look at `root` began at `at`, and accounts for the commands that had ended by then. */
    accounted(root: string, at: number): void {
      spans = spans.filter((span) => span.root !== root || span.end === undefined || span.end > at + 1)
    },

    forget(session: Session): void {
      spans = spans.filter((span) => span.session !== session.key)
    },
  }
}
