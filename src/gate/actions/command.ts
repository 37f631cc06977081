import { dirname } from 'node:path'
import { fileEffectsOf, gitCallOf, type Invocation, invocationsOf } from '../../shell/index.ts'
import { apiFindings, hostedIdentity } from './api-routes.ts'
import { type Finding, rulesAt, toAction } from './finding.ts'
import { noteMoves } from './git-moves.ts'
import { gitPushFindings, mayPush } from './git-push.ts'
import { heldToolFinding, isHeldTool } from './held-tools.ts'
import { httpRequestsOf } from './http-request.ts'
import { killFinding } from './kill.ts'
import { fileFindings, gitConfigFinding, selfDefenceFinding } from './machine-state.ts'
import { cliMergeCall, mergeFinding } from './merge.ts'
import { allowedByOwner, heldByOwner } from './owner-rules.ts'
import { Places } from './places.ts'
import { removalFinding } from './removal.ts'
import { Repositories } from './repository.ts'
import type { Action, GateContext } from './types.ts'
import { guessesFor, namedTaskFinding } from './visible-words.ts'

/** The kinds that ship whatever the worktree holds when they run. */
export const SHIPS_THE_TREE = new Set(['publish', 'release', 'deploy', 'custom'])

/** Commands that choose the cluster, account or workspace on which later ones act. */
const SELECTS_TARGET =
  /^(kubectx|kubens|kubectl config (use|set)-context|(terraform|tofu) workspace (select|new)|pulumi stack select|gcloud (config (set|configurations activate)|container clusters get-credentials)|az (account set|aks get-credentials)|aws eks update-kubeconfig|docker context use|(firebase use|oc project|vercel (link|switch))) /

interface Line {
  context: GateContext
  places: Places
  repositories: Repositories
}

/**
 * The held actions of a shell command line, in the order in which they would run; none when it is free.
 * Throws `too_large` past `LONGEST_COMMAND` characters.
 */
export async function classifyCommand(
  command: string,
  context: GateContext,
  invocations = invocationsOf(command, context),
): Promise<Action[]> {
  const line = { context, places: new Places(context), repositories: new Repositories(context) }
  const actions = new Map<string, Action>()
  for (const call of invocations.map(gitCallOf)) {
    if (call && mayPush(call)) await line.repositories.at(call.dir).load()
  }
  /** The scripts that began before the line had moved anything. */
  const unmoved = new Set<Invocation>()
  /** What the line has done so far that changes where, or from what, a later part acts. */
  const before = { selected: [] as string[], wrote: false }
  for (const invocation of invocations) {
    if (invocation.opens === 'script' && !line.repositories.at(invocation.cwd).hasMoved) unmoved.add(invocation)
    for (const finding of ruledFindings(invocation, line)) {
      const action = toAction(finding, invocation.cwd)
      if (SHIPS_THE_TREE.has(action.kind)) action.afterCommit = line.repositories.at(action.dir).hasMoved
      if (SHIPS_THE_TREE.has(action.kind) && before.wrote) action.afterWrites = true
      if (before.selected.length && isHeldTool(invocation.program) && !action.push && !action.merge) {
        const after = ` after ${before.selected.join(', ')}`
        Object.assign(action, { target: action.target + after, summary: action.summary + after })
      }
      if (action.afterCommit && !action.merge && isWithin(invocation, unmoved))
        Object.assign(action, { afterCommit: false, scripted: true })
      const key = JSON.stringify([action.kind, action.target, action.flags, action.dir, action.push, action.merge])
      const earlier = actions.get(key)
      if (earlier) earlier.afterCommit ||= action.afterCommit
      else actions.set(key, action)
    }
    noteMoves(invocation, line.repositories)
    const words = [invocation.program, ...invocation.args.slice(0, 6).map(({ text }) => text.slice(0, 100))].join(' ')
    if (SELECTS_TARGET.test(words) && before.selected.length < 8) before.selected.push(words)
    before.wrote ||=
      invocation !== invocations.at(-1) &&
      (/^git (stash|restore|apply|clean)\b/.test(words) ||
        fileEffectsOf(invocation).some(({ path }) => !path || line.repositories.at(dirname(path)).checkout))
  }
  return [...actions.values()]
}

const isWithin = ({ parent }: Invocation, scripts: Set<Invocation>): boolean =>
  parent !== undefined && (scripts.has(parent) || isWithin(parent, scripts))

/** What an invocation does, with the owner's holds added and allowances taken away. */
function ruledFindings(invocation: Invocation, line: Line): Finding[] {
  const findings = invocation.unparsed ? [] : findingsOf(invocation, line)
  if (invocation.unparsed || (!invocation.name.known && !findings.length && !invocation.opens)) {
    for (const guess of guessesFor(invocation)) {
      for (const finding of findingsOf(guess, line)) findings.push({ ...finding, unresolved: true })
    }
  }
  const { hold, allow } = rulesAt(line.context, gitCallOf(invocation)?.dir ?? invocation.cwd)
  if (!findings.length) {
    const other = heldByOwner(invocation, hold) ?? (invocation.opens ? undefined : namedTaskFinding(invocation))
    if (other) findings.push(other)
  }
  const allowed = findings.length > 0 && allowedByOwner(invocation, allow)
  return allowed ? findings.filter(({ kind }) => kind === 'rostrum') : findings
}

function findingsOf(invocation: Invocation, { context, places, repositories }: Line): Finding[] {
  const { cwd, elsewhere, opens } = invocation
  const effects = fileEffectsOf(invocation)
  const git = gitCallOf(invocation)
  const merge = cliMergeCall(invocation)
  const defence = selfDefenceFinding(invocation)
  // What a wrapper or a script runs is judged by itself.
  const tool = defence || opens === 'command' || opens === 'script' ? undefined : heldToolFinding(invocation)
  const findings = [
    defence,
    merge && mergeFinding(merge, repositories.at(cwd)),
    tool && { ...tool, ...hostedIdentity(invocation, repositories.at(cwd)) },
    ...(git && mayPush(git) ? gitPushFindings(git, repositories.at(git.dir)) : []),
  ]
  for (const request of httpRequestsOf(invocation)) findings.push(...apiFindings(request, repositories.at(cwd)))
  if (elsewhere?.kind !== 'container')
    findings.push(killFinding(invocation, context), removalFinding(invocation, effects, places))
  const files = elsewhere ? [] : [git && gitConfigFinding(git, places), ...fileFindings(invocation, effects, places)]
  // A held delete already says what goes.
  const removes = findings.some((finding) => finding?.paths)
  const others = files.filter((finding) => !removes || finding?.kind === 'rostrum')
  return [...findings, ...others].filter((finding) => finding !== undefined)
}
