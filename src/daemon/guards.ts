import { messageOf, RostrumError } from '../base/errors.ts'
import { findCheckout } from '../base/git.ts'
import { planOf } from '../collisions/intents.ts'
import { SAY } from '../collisions/wording.ts'
import { rulesAt } from '../gate/actions/finding.ts'
import type { Action } from '../gate/actions/index.ts'
import { actionsOf, gateContext } from '../gate/classify.ts'
import type { Call, EventOf, Verdict } from '../sessions/events.ts'
import type { Session } from '../sessions/registry.ts'
import { invocationsOf } from '../shell/index.ts'
import type { Core } from './core.ts'

export type Guards = ReturnType<typeof createGuards>

/** The tool guards, in their order. Each gathers its facts first; then all decide in one transaction. */
export function createGuards(core: Core) {
  const {
    db,
    paths,
    settings,
    registry,
    sessionOfProcess,
    gate,
    unseenPushes,
    collisionGuard,
    tracker,
    handovers,
    ports,
  } = core
  /** The held actions of calls that were let through or left to a dialog, by session and call. */
  const running = new Map<number, Map<string, Action[]>>()

  async function judge(
    session: Session,
    call: Call,
    sessionCwd: string | undefined,
    canAsk: boolean,
  ): Promise<Verdict> {
    const { tool } = call
    const cwd = (tool.kind === 'shell' && tool.cwd) || sessionCwd || session.cwd || '/'
    const context = gateContext(cwd, settings.current(), paths.home, (pid) => {
      const owner = sessionOfProcess(pid)
      return !owner ? 'nobody' : owner.key === session.key ? 'self' : 'other'
    })
    const invocations = tool.kind === 'shell' ? invocationsOf(tool.command, context) : []
    const plan = planOf(tool, invocations)
    const actions = await actionsOf(tool, context, invocations)
    const [subjects, findings, notes] = await Promise.all([
      actions.length ? gate.examine(session, call, cwd, actions) : [],
      collisionGuard.examine(session, plan),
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
      if (checkout)
        unseenPushes.begin(session, call, checkout, rulesAt(context, cwd).protectedBranches, invocations, actions)
      notes.push(...collisionGuard.admit(session, call, findings))
      return verdict
    })
    if (verdict.deny) return verdict

    try {
      notes.push(...(await collisionGuard.save(session, findings)))
    } catch (error) {
      return {
        deny: `Refused: this would discard files that may not be yours, and they could not be saved first (${messageOf(error)}).`,
      }
    }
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

    /** A go from the desk for a dialog that has been open a while: the call passes only if it is still what was approved. */
    async confirm(session: Session, { call, session: facts }: EventOf<'ask.opened'>): Promise<string | undefined> {
      return (await judge(session, call, facts.cwd, false)).deny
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
