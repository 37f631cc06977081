import { readdirSync, statSync } from 'node:fs'
import { dirname, join, relative } from 'node:path'
import { readIfThere, tailOf } from '../base/files.ts'
import { type Checkout, repositoryName } from '../base/git.ts'
import { redact } from '../base/redact.ts'
import { clip, fenced } from '../base/text.ts'
import type { Queue } from '../cards/queue.ts'
import type { Call } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import { exists, type Invocation, matchesWildcard, namesIn, SHELLS, textsOf } from '../shell/index.ts'
import type { Action } from './actions/index.ts'
import { short } from './subject.ts'

/** Programs that cannot push, among them the long runs during which an owner is most likely to push by hand. */
const HARMLESS =
  /^(sleep|cd|ls|cat|head|tail|grep|rg|wc|pwd|git (status|log|diff|show|fetch)|gh (pr|run) (checks|watch|view)|(npm|pnpm|yarn|bun)( run)? (test|build|lint|ci|install)|(cargo|go) (test|build)|pytest|vitest|jest|tsc)( |$)/
/** Programs that leave a shell running after the call has returned. */
const LINGERS = /^(tmux|screen|nohup|setsid|script|at)$/

const isHarmless = ({ program, args, redirects, parent }: Invocation) =>
  parent !== undefined ||
  (!redirects.some(({ target }) => !/^(\/dev\/null|&?\d)$/.test(target.text)) &&
    HARMLESS.test([program, ...textsOf(args.slice(0, 2))].join(' ')))

const lingers = ({ program, args }: Invocation) =>
  LINGERS.test(program) || (SHELLS.includes(program) && args.every(({ text }) => /^-[il]+$/.test(text)))

const sizeOf = (file: string) => statSync(file, { throwIfNoEntry: false })?.size ?? 0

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
  /** The pushes that the gate let this call make. */
  approved: string[]
  lingers: boolean
}

export type UnseenPushes = ReturnType<typeof createUnseenPushes>

/**
 * Notices a push to a protected branch that got past the gate. A reflog does not say who pushed, so a push is a
 * session's only if it came while a call of that session that could have made it was running in the repository.
 */
export function createUnseenPushes({ queue }: { queue: Queue }) {
  const watches = new Map<number, Watch[]>()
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
      const running = [...watches.values()].flat().filter(({ checkout }) => checkout.commonDir === commonDir)
      if (running.some(({ approved }) => approved.some((each) => each === target || /[*$]/.test(each)))) continue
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
      checkout: Checkout,
      patterns: string[],
      invocations: Invocation[],
      actions: Action[],
    ): void {
      if (invocations.length && !actions.length && invocations.every(isHarmless)) return
      const sizes = new Map(reflogsOf(checkout, patterns).map((file) => [file, sizeOf(file)]))
      const approved = actions.flatMap(({ push, target, kind }) =>
        push ? target : ['release', 'publish', 'custom'].includes(kind) ? '*' : [],
      )
      const background =
        call.tool.kind === 'shell' &&
        (call.tool.background || /[^&>|]&\s*($|[^&>\d])/.test(call.tool.command.slice(-2000)))
      const earlier = (watches.get(session.key) ?? []).slice(-20)
      watches.set(session.key, [
        ...earlier,
        { call, checkout, patterns, sizes, approved, lingers: background || invocations.some(lingers) },
      ])
    },

    /** A call has ended; with none named, the whole turn has. */
    end(session: Session, call?: Call): void {
      const open = watches.get(session.key) ?? []
      for (const watch of open) check(session, watch)
      const rest = open.filter((watch) => call && (watch.lingers || watch.call.key !== call.key))
      if (rest.length) watches.set(session.key, rest)
      else watches.delete(session.key)
    },
  }
}
