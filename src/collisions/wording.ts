import { relative } from 'node:path'
import { withTilde } from '../base/paths.ts'
import { count, oneLine } from '../base/text.ts'
import type { Session } from '../sessions/registry.ts'
import type { Finding } from './scan/index.ts'

const MOST_NAMED = 8

/** Across companies a session learns only that a path is taken. */
export const nameFor = (other: Session, reader: Pick<Session, 'company'>): string =>
  other.company === reader.company ? other.name : 'another session'

export const shownPath = ({ path, root }: { path: string; root?: string }): string =>
  root ? relative(root, path) : withTilde(path)

/** An odd file name is quoted, so that it cannot pass for a line of Rostrum's. */
const plain = (path: string) => (/^[\w./~@+-]+$/.test(path) ? path : JSON.stringify(path))

const listOf = (names: string[]) =>
  `${names.slice(0, MOST_NAMED).join(', ')}${names.length > MOST_NAMED ? ` and ${names.length - MOST_NAMED} more` : ''}`

export const pathList = (files: { path: string; root?: string }[]): string =>
  listOf([...new Set(files.map(shownPath))].map(plain))

const OWN_WORKTREE = 'run `rostrum worktree` for a worktree of your own, with your changes moved there'

const HARM = {
  edit: 'overwrite',
  remove: 'remove',
  discard: 'discard',
  stash: 'stash',
  stage: 'stage',
  commit: 'commit',
  'remove-worktree': 'remove',
}

const WAY_OUT: Record<keyof typeof HARM, string> = {
  edit: `Work on something else, and you will be woken when it is free; or ${OWN_WORKTREE}.`,
  remove: `Leave those files alone, or ${OWN_WORKTREE}.`,
  discard: `Name only your own files, as in \`git restore -- FILE\`, or ${OWN_WORKTREE}.`,
  stash: `Name only your own files, as in \`git stash push -- FILE\`, or ${OWN_WORKTREE}.`,
  stage: `Add your own files by name, or ${OWN_WORKTREE}.`,
  commit: `Commit only your own, as in \`git commit -m "…" -- FILE\`, or ${OWN_WORKTREE}.`,
  'remove-worktree': 'Leave it until that work is committed.',
}

export type HarmfulVerb = keyof typeof HARM

export const SAY = {
  taken(
    verb: HarmfulVerb,
    label: string,
    holdings: { holder: string; files: { path: string; root: string }[] }[],
  ): string {
    const whose = holdings
      .map(({ holder, files }) => `${holder}'s uncommitted work in ${pathList(files)}`)
      .join(', and ')
    const inGit = holdings.some(({ files }) => files.some(({ root }) => root))
    return `Refused: ${label} would ${HARM[verb]} ${whose}. ${inGit ? WAY_OUT[verb] : 'Work on something else; you will be woken when it is free.'} Do not try another route.`
  },
  switches: (label: string, holders: string[], root: string) =>
    `Refused: ${label} would move HEAD under ${holders.join(' and ')}, who works in ${withTilde(root)} too. Instead, ${OWN_WORKTREE} (\`--branch NAME\` picks its branch).`,
  stash: (label: string, holder: string, entry: number, own: number[]) =>
    `Refused: ${label} would take stash@{${entry}}, which ${holder} made; all worktrees share one stash list. ${own.length ? `Yours: ${own.map((place) => `stash@{${place}}`).join(', ')}.` : 'None there is yours.'}`,
  surprised: ({ was, now }: { was: string; now: string }) =>
    `Stopped once: you were on ${was}, but somebody else has switched this checkout to ${now}. If the commit belongs there, run it again; if not, ${OWN_WORKTREE}.`,
  paused: (to: string) =>
    `Refused: you are handing your work over to ${to}. Change nothing more: commit what you have, push it and end your turn.`,
}

function linesOf({ clashes }: Finding, side: 0 | 1): string[] {
  return clashes.slice(0, 4).map(({ paths, what, hunks }) => {
    const ranges = hunks
      .map((hunk) => hunk[side])
      .map(({ start, count }) => (count > 1 ? `${start}-${start + count - 1}` : `${start}`))
    return `- ${paths.map(plain).join(' and ')}${ranges.length ? `, line${/^\d+$/.test(ranges.join()) ? '' : 's'} ${ranges.join(', ')}` : ''}${what === 'contents' ? '' : ` (${oneLine(what, 100)})`}`
  })
}

export const TROUBLE = {
  conflict: 'will not merge with',
  sequence: 'takes the same sequence number as',
  counter: 'changes a number exactly as, and for another reason than,',
}

/** A finding as one of its sides is told of it. `other` is undefined across companies, where only the paths are told. */
export function noticeOf(finding: Finding, side: 0 | 1, other: string | undefined): string {
  if (other === undefined)
    return `Another session is changing ${listOf(finding.paths.map(plain))} too, in a way that collides with yours.`
  const { kind, first, paths, clashes, sides } = finding
  const more = paths.length - new Set(clashes.slice(0, 4).flatMap((clash) => clash.paths)).size
  const advice = !sides[1].root
    ? 'Catch up with it before you land.'
    : first.side === side
      ? `You should land first (${first.reason}).`
      : `It should land first (${first.reason}); catch up with it afterwards.`
  const warning = kind === 'conflict' ? '' : ' Git will merge this cleanly, and wrongly.'
  return [
    `Your work ${TROUBLE[kind]} ${other}:`,
    ...linesOf(finding, side),
    ...(more > 0 ? [`- and ${count(more, 'more file')}`] : []),
    `${advice}${warning}`,
  ].join('\n')
}
