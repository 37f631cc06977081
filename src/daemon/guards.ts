import { MINUTE } from '../base/clock.ts'
import { orAfter } from '../base/deadline.ts'
import { messageOf, RostrumError } from '../base/errors.ts'
import { findCheckout } from '../base/git.ts'
import type { Findings } from '../collisions/examine.ts'
import { planOf } from '../collisions/intents.ts'
import { SAY } from '../collisions/wording.ts'
import { rulesAt } from '../gate/actions/finding.ts'
import type { Action } from '../gate/actions/index.ts'
import { actionsOf, gateContext } from '../gate/classify.ts'
import type { Call, EventOf, Verdict } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import { gitCallOf, invocationsOf } from '../shell/index.ts'
import type { Core } from './core.ts'

/** A hook has two seconds in all. */
const SAVE_PATIENCE_MS = 1700

export type Guards = ReturnType<typeof createGuards>

/** The tool guards, in their order. Each gathers its facts first; then all decide in one transaction. */
export function createGuards(core: Core) {
  const { db, paths, settings, registry, sessionOfProcess, gate, unseenPushes } = core
  const { examine, rescue, collisionGuard, tracker, handovers, ports, picture } = core
  /** Saves that outlasted their hook, kept for the call's next try. */
  const slowSaves = new Map<string, Promise<string[]>>()
  /** The held actions of calls that were let through or left to a dialog, by session and call. */
  const running = new Map<number, Map<string, Action[]>>()

  function read(session: Session, { tool }: Call, sessionCwd?: string) {
    const cwd = (tool.kind === 'shell' && tool.cwd) || sessionCwd || session.cwd || '/'
    const context = gateContext(cwd, settings.current(), paths.home, (pid) => {
      const owner = sessionOfProcess(pid)
      return !owner ? 'nobody' : owner.key === session.key ? 'self' : 'other'
    })
    const invocations = tool.kind === 'shell' ? invocationsOf(tool.command, context) : []
    return { cwd, context, invocations, plan: planOf(tool, invocations) }
  }

  /** A hook that runs out of time lets its call through, so a slow save refuses the call for now instead. */
  async function saveFirst(
    session: Session,
    call: Call,
    findings: Findings,
    deadline: number,
  ): Promise<{ notes?: string[]; deny?: string }> {
    const key = `${session.key} ${call.key}`
    const saving = slowSaves.get(key) ?? rescue(session, findings)
    slowSaves.delete(key)
    try {
      const notes = await orAfter(Math.max(100, deadline - Date.now()), saving)
      if (notes) return { notes }
      slowSaves.set(key, saving)
      setTimeout(() => slowSaves.get(key) === saving && slowSaves.delete(key), 2 * MINUTE).unref()
      return {
        deny: 'Held for a moment: the files that this would discard are being saved. Run it again in ten seconds.',
      }
    } catch (error) {
      return { deny: `Refused: the files that this would discard could not be saved first (${messageOf(error)}).` }
    }
  }

  async function judge(
    session: Session,
    call: Call,
    sessionCwd: string | undefined,
    canAsk: boolean,
  ): Promise<Verdict> {
    const deadline = Date.now() + SAVE_PATIENCE_MS
    const { tool } = call
    const { cwd, context, invocations, plan } = read(session, call, sessionCwd)
    const actions = await actionsOf(tool, context, invocations)
    const [subjects, findings, notes] = await Promise.all([
      actions.length ? gate.examine(session, call, cwd, actions) : [],
      examine(session, plan),
      tool.kind === 'shell' ? ports.notesFor(session, tool.command) : ([] as string[]),
    ])

    const verdict = db.transaction((): Verdict => {
      // The collision guard comes first, so that no card is raised and no grant spent on a call that it would refuse.
      const taker =
        plan.intents.some(({ verb }) => verb === 'edit' || verb === 'remove') && !plan.movesHead
          ? handovers.takerFrom(session)
          : undefined
      const collision = taker ? SAY.paused(taker.name) : collisionGuard.refusal(session, findings)
      const verdict = collision
        ? { deny: collision }
        : actions.length
          ? gate.decide(registry.get(session.key), call, actions, subjects, canAsk)
          : {}
      if (verdict.deny) return verdict
      if (actions.length) running.set(session.key, (running.get(session.key) ?? new Map()).set(call.key, actions))
      const checkout = tool.kind === 'shell' || tool.kind === 'mcp' ? findCheckout(cwd) : undefined
      unseenPushes.begin(session, call, checkout, rulesAt(context, cwd).protectedBranches, invocations, actions)
      if (invocations.some((invocation) => gitCallOf(invocation)?.subcommand === 'merge'))
        notes.push(...picture.warningsFor(checkout?.root, session))
      notes.push(...collisionGuard.admit(session, call, findings))
      return verdict
    })
    if (verdict.deny) return verdict

    const saved = findings.examined.some(({ files }) => files.length)
      ? await saveFirst(session, call, findings, deadline)
      : {}
    if (saved.deny) {
      gate.release(session, call, true)
      return { deny: saved.deny }
    }
    notes.push(...(saved.notes ?? []))
    return notes.length
      ? { ...verdict, context: [verdict.context ?? [], ...notes.map((note) => `[rostrum] ${note}`)].flat().join('\n') }
      : verdict
  }

  return {
    async before(session: Session, { call, canAsk, session: facts }: EventOf<'tool.before'>): Promise<Verdict> {
      if (call.tool.kind === 'other' || call.tool.kind === 'picker') return {}
      try {
        return await judge(session, call, facts.cwd, canAsk === true && facts.attended === true)
      } catch (error) {
        // Any other failure goes back to the hook, which then refuses held kinds and passes the rest.
        if (error instanceof RostrumError && error.kind === 'too_large')
          return { deny: `${messageOf(error)} ${error.hint ?? ''}`.trim() }
        throw error
      }
    },

    /** A yes from the desk for a dialog that has been open a while. Returns why the call may no longer run, if so. */
    async confirm(
      session: Session,
      { call, session: facts }: EventOf<'ask.opened'>,
      isHold: boolean,
    ): Promise<string | undefined> {
      if (isHold) return (await judge(session, call, facts.cwd, false)).deny
      const findings = await examine(session, read(session, call, facts.cwd).plan)
      return (
        db.transaction(() => collisionGuard.refusal(session, findings)) ??
        (await saveFirst(session, call, findings, Date.now() + MINUTE)).deny
      )
    },

    after(session: Session, { call, failed }: EventOf<'tool.after'>): void {
      const actions = running.get(session.key)?.get(call.key)
      running.get(session.key)?.delete(call.key)
      if (actions && !failed) gate.ran(session, actions)
      gate.release(session, call, failed)
      unseenPushes.end(session, call)
      tracker.afterCall(session, call)
    },

    /** No result will come for the calls that the session still has open. */
    afterTurn(session: Session): void {
      running.delete(session.key)
      gate.release(session)
      unseenPushes.end(session)
      tracker.afterTurn(session)
    },
  }
}
