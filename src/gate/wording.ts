import { age } from '../base/clock.ts'
import { redact } from '../base/redact.ts'
import { clip, fenced, oneLine, quote } from '../base/text.ts'
import type { Call } from '../sessions/events.ts'
import type { Action } from './actions/index.ts'
import { GRANT_LASTS, type Grant } from './grants.ts'
import { type Pin, type Subject, short } from './subject.ts'

const NO_DETOUR = 'Do not try another route.'
const LONGEST_CALL = 6000

/** "a, b; then c", on one line however the parts were spelled. */
export const inWords = (items: { summary: string }[]) =>
  oneLine(redact(items.map(({ summary }) => summary).join('; then ')), 600)

const capital = (text: string) => text.charAt(0).toUpperCase() + text.slice(1)
const withFlags = ({ summary, pin }: Subject) => ({
  summary: pin.flags.length ? `${summary} with ${pin.flags.join(' ')}` : summary,
})

export const headingOf = (subjects: Subject[]) => capital(inWords(subjects.map(withFlags)))

/** How a new request differs from the last one for the same action. */
export function whatChanged(earlier: Grant, { pin }: Subject, stillFresh: boolean): string | undefined {
  const was: Pin = JSON.parse(earlier.pin)
  const flags = ({ flags }: Pin) => flags.join(' ') || 'none'
  const changes = [
    was.commit !== pin.commit &&
      `the commit was ${short(was.commit) || 'none'} and is now ${short(pin.commit) || 'none'}`,
    flags(was) !== flags(pin) && `the flags were ${flags(was)} and are now ${flags(pin)}`,
    was.over !== pin.over && `the remote branch was at ${short(was.over)} and is now at ${short(pin.over)}`,
    was.tree !== pin.tree && 'the uncommitted work has changed',
    was.exact !== pin.exact && 'the call is worded differently',
    String(was.reaches) !== String(pin.reaches) && "it reaches other sessions' processes than before",
  ].filter(Boolean)
  if (changes.length) return changes.join('; ')
  if (earlier.status === 'used' || earlier.status === 'spent') return 'that go has been used'
  return earlier.status === 'granted' && !stillFresh ? 'that go has expired' : undefined
}

function callInFull({ tool, name }: Call): string {
  const block = (text: string, language: string) =>
    fenced(clip(redact(text.slice(0, 2 * LONGEST_CALL)), LONGEST_CALL), language)
  if (tool.kind === 'shell') return block(tool.command, 'sh')
  if (tool.kind === 'mcp') return block(`${name} ${JSON.stringify(tool.input, null, 2)}`, 'json')
  if (tool.kind !== 'edit' || !tool.change) return ''
  const { before, after } = tool.change
  return block([...(before ? [before.replace(/^/gm, '- ')] : []), after.replace(/^/gm, '+ ')].join('\n'), 'diff')
}

export function contextOf(subjects: Subject[], call: Call, notes: string[]): string {
  const parts = subjects.flatMap(({ action, details, summary }) => [
    ...(subjects.length > 1 ? [`**${capital(oneLine(summary))}**`] : []),
    ...details,
    ...(action.scripted ? ['**The script makes new commits before it does this.**'] : []),
    ...(action.unresolved && !action.merge ? ['**Part of this is known only when it runs.**'] : []),
  ])
  const warnings = new Set(subjects.flatMap(({ collisions }) => collisions))
  return [...[...notes, ...warnings].map((note) => `**${note}**`), callInFull(call), ...parts]
    .filter(Boolean)
    .join('\n\n')
}

const pinnedForms = (commands: (string | null | undefined)[]) => commands.filter(Boolean).join('\n')

export const SAY = {
  held(id: string, subjects: Subject[], notes: string[]): string {
    const pinned = pinnedForms(subjects.map(({ rewrite }) => rewrite?.command))
    const pin =
      pinned &&
      `\nA merge runs only when pinned. After the go, run your line with the merge written like this:\n${pinned}`
    return `Held for the owner as ${id}: ${inWords(subjects.map(withFlags))}. ${notes.map((note) => `${note} `).join('')}Do other work or end your turn; you will be told the answer. ${NO_DETOUR}${pin}`
  },
  inDialog: (id: string, subjects: Subject[]) =>
    `Held by Rostrum as ${id}: ${inWords(subjects.map(withFlags))}. Approve it here or on the desk.`,
  ownersOnly: ({ summary, why }: Action) => `Refused: ${inWords([{ summary }])}. ${why} ${NO_DETOUR}`,
  frozen: (action: Action, words: string, ends: number | null) =>
    `Refused: ${inWords([action])}. The owner has put all such actions on hold${ends ? ` for ${age(ends)} more` : ''}:\n${quote(words)}\nDo other work or end your turn; you will be told when it is lifted. ${NO_DETOUR}`,
  commitFirst: (action: Action) =>
    `Held: ${inWords([action])}. An earlier part of this line changes what that would act on, so no approval could cover it. Commit first (or ${action.kind === 'merge' ? 'push' : 'merge, rebase or switch'} first) in a call of its own, then run the rest as a second call, which goes to the owner.`,
  unpinned: ({ rewrite }: Subject) =>
    rewrite?.slow
      ? 'Held for a moment: Rostrum is asking the host for the head of this request. Run it again in five seconds.'
      : `Held: a merge runs only with its repository, number and head commit. Run your line again with the merge written like this${rewrite?.complete ? '' : ', the words in capitals filled in'}:\n${rewrite?.command}`,
  refused: (id: string, grants: { summary: string }[], answer: string) =>
    `The owner did not approve this (${id}): ${inWords(grants)}. The owner's answer:\n${quote(answer)}\nIt stays held. Do not run it again. ${NO_DETOUR}`,
  inUse: (grant: Grant) =>
    `Held: the owner's go to ${inWords([grant])} is in use by a call that has not finished. Wait for that call's result.`,
  checking: (grant: Grant) =>
    `Held for a moment: Rostrum is checking whether your last try to ${inWords([grant])} had any effect. Run it again in ten seconds.`,
  go(id: string, grants: Grant[]): string {
    const pinned = pinnedForms(grants.map(({ command }) => command))
    return `The owner gave the go for ${id}: ${inWords(grants)}. It covers that once, as it stands, for ${age(GRANT_LASTS)}. Run ${pinned ? `your line again, with the merge written like this:\n${pinned}` : 'the same command again now.'}`
  },
  alone: (actions: Action[]) =>
    `Held: ${inWords(actions)}. Rostrum's daemon does not answer, so the owner cannot be asked. Tell the owner to run "rostrum doctor", and do other work. ${NO_DETOUR}`,
}
