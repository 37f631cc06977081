import type { Clock } from '../base/clock.ts'
import { orAfter } from '../base/deadline.ts'
import { withTilde } from '../base/paths.ts'
import { type Rule, type Rules, ruleName } from '../cards/rules.ts'
import type { Call, Verdict } from '../sessions/events.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Log } from '../store/log.ts'
import type { Action } from './actions/index.ts'
import type { Freezes } from './freezes.ts'
import type { Grant, Grants } from './grants.ts'
import type { Holds } from './holds.ts'
import { hadNoEffect } from './no-effect.ts'
import { type Subject, type Surroundings, subjectOf } from './subject.ts'
import { inWords, SAY } from './wording.ts'

const EVIDENCE_PATIENCE_MS = 1200
/** Past this, one call is too much for one card to show. */
const MOST_ACTIONS = 40

export type Gate = ReturnType<typeof createGate>

interface Deps extends Pick<Surroundings, 'sessionOfProcess' | 'dirtyPaths' | 'collisionsOf' | 'rescan'> {
  log: Log
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  rules: Rules
  grants: Grants
  holds: Holds
  freezes: Freezes
}

/** Decides on the held actions of a tool call. It may refuse a call or have it asked about; it never allows one. */
export function createGate(deps: Deps) {
  const { log, clock, registry, mailbox, rules, grants, holds, freezes } = deps
  /** Looks for evidence that outlast one hook's patience, by grant. */
  const inquiries = new Map<number, Promise<unknown>>()

  /** Asked only when the action is tried again, by which time a call that ran in the background has had its effect too. */
  function giveBackIfIdle(session: Session, grant: Grant): Promise<unknown> {
    const inquiry =
      inquiries.get(grant.id) ??
      (grant.trace ? hadNoEffect(JSON.parse(grant.trace), grant.failed === 1) : Promise.resolve(false))
        .then((idle) => {
          if (grants.move(grant, idle ? 'granted' : 'spent') && idle)
            log.append('gate.returned', `The try to ${grant.summary} had no effect, so its go stands`, session)
        })
        .finally(() => inquiries.delete(grant.id))
    inquiries.set(grant.id, inquiry)
    return inquiry
  }

  const ruleFor = (session: Session, { scope, offer, collisions }: Subject) =>
    collisions.length ? undefined : (rules.match(session, scope) ?? (offer && rules.match(session, offer)))
  const saysGo = (rule?: Rule) => rule !== undefined && JSON.parse(rule.choices)[0] === 'go'

  /** What no grant or rule can get past. */
  function barred(session: Session, actions: Action[]): string | undefined {
    const ownersOnly = actions.find(({ kind }) => kind === 'rostrum')
    if (ownersOnly) return SAY.ownersOnly(ownersOnly)
    for (const action of actions) {
      const freeze = freezes.refusing(session, action.kind)
      if (freeze) return SAY.frozen(action, freeze.words, freeze.endsAt && freeze.endsAt - clock())
    }
    return actions.length > MOST_ACTIONS
      ? `Held: this call has more than ${MOST_ACTIONS} irreversible actions, too many for one card. Split it.`
      : undefined
  }

  function verdictOn(session: Session, call: Call, subjects: Subject[], canAsk: boolean): Verdict {
    const parts = subjects.map((subject) => ({
      subject,
      rule: ruleFor(session, subject),
      grant: grants.standing(session, subject),
    }))
    for (const { subject, rule, grant } of parts) {
      if (grant?.status === 'refused') return { deny: holds.refusalOf(grant) }
      if (grant?.status === 'reserved') return { deny: SAY.inUse(grant) }
      if (grant?.status === 'used') return { deny: SAY.checking(grant) }
      if (rule && !saysGo(rule) && grant?.status !== 'granted')
        return { deny: SAY.refused(`standing rule ${ruleName(rule)}`, [subject], 'Hold') }
      // A rule stands for any commit, so only a grant needs the commit to exist already.
      if (subject.action.afterCommit && (!saysGo(rule) || subject.action.merge))
        return { deny: SAY.commitFirst(subject.action) }
      if (subject.rewrite && !subject.rewrite.complete) return { deny: SAY.unpinned(subject) }
    }

    const open = parts
      .filter(({ rule, grant }) => !saysGo(rule) && grant?.status !== 'granted')
      .map(({ subject }) => subject)
    const unpinned = subjects.find(({ rewrite }) => rewrite)
    if (open.length) {
      // A yes in the window passes the whole call unseen, so the dialog is used only when it stands for all of it.
      const inDialog =
        canAsk && !unpinned && open.length === subjects.length && !subjects.some(({ exposed }) => exposed)
      const { card, notes } = holds.raise(session, call, open, inDialog)
      return inDialog ? { ask: SAY.inDialog(card.id, open) } : { deny: SAY.held(card.id, open, notes) }
    }
    if (unpinned) return { deny: SAY.unpinned(unpinned) }

    const cited: string[] = []
    for (const { subject, rule, grant } of parts) {
      const byGrant = grant && grants.move(grant, 'reserved', { call: call.key })
      const authority = byGrant || !rule ? "with the owner's go" : `under the owner's standing rule ${ruleName(rule)}`
      log.append('gate.passed', `${session.name} may ${subject.summary}, ${authority}`, session)
      if (!byGrant) cited.push(`[rostrum] You may ${inWords([subject])}, ${authority}.`)
    }
    return cited.length ? { context: cited.join('\n') } : {}
  }

  return {
    /** The slow half: fresh facts, gathered before the decision's transaction. */
    async examine(session: Session, call: Call, cwd: string, actions: Action[]): Promise<Subject[]> {
      if (actions.length > MOST_ACTIONS || actions.some(({ kind }) => kind === 'rostrum')) return []
      const others = registry.live().filter(({ key }) => key !== session.key)
      const started = Date.now()
      const subjects = await Promise.all(
        actions.map((action) => subjectOf(action, { ...deps, session, call, cwd, others })),
      )
      const used = subjects
        .flatMap((subject) => grants.standing(session, subject) ?? [])
        .filter(({ status }) => status === 'used')
      await orAfter(
        Math.max(100, EVIDENCE_PATIENCE_MS - (Date.now() - started)),
        Promise.all(used.map((grant) => giveBackIfIdle(session, grant))),
      )
      return subjects
    },

    decide(session: Session, call: Call, actions: Action[], subjects: Subject[], canAsk: boolean): Verdict {
      const refusal = barred(session, actions)
      if (refusal) log.append('gate.refused', `${session.name} was refused: ${inWords(actions)}`, session)
      return refusal ? { deny: refusal } : verdictOn(session, call, subjects, canAsk)
    },

    /** A call has ended; with none named, the whole turn has. Whether it had an effect is not yet known. */
    release(session: Session, call?: Call, failed = false): void {
      for (const grant of grants.reservedBy(session))
        if (!call || grant.call === call.key) grants.move(grant, 'used', { failed: failed ? 1 : 0 })
    },

    /** Logs held actions that ran, and tells the other sessions of a change to what they all share. */
    ran(session: Session, actions: Action[]): void {
      log.append('gate.ran', `${session.name} ran: ${inWords(actions)}`, session)
      for (const { kind, target } of actions) {
        if (kind !== 'shared-state') continue
        for (const other of registry.live()) {
          if (other.key === session.key) continue
          const who = other.company === session.company ? session.name : 'Another session'
          const text = `${who} changed ${JSON.stringify(withTilde(target))}, which every session on this machine uses, with the owner's go.`
          mailbox.post(other, { kind: 'notice', topic: `shared ${target}`, text })
        }
      }
    },
  }
}
