import { RostrumError } from '../base/errors.ts'
import { currentBranch, findCheckout, gitText } from '../base/git.ts'
import { withTilde } from '../base/paths.ts'
import { remoteTip } from '../base/remote.ts'
import type { Queue } from '../cards/queue.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import type { FileClaims } from './claims.ts'
import type { Presence } from './presence.ts'
import type { Watcher } from './watcher.ts'
import { pathList } from './wording.ts'

/** `tries` counts the turns that ended with the work not yet safe. */
type Handover = { runner: number; taker: number; tries: number }

export type Handovers = ReturnType<typeof createHandovers>

interface Deps {
  db: Database
  log: Log
  registry: Registry
  mailbox: Mailbox
  queue: Queue
  fileClaims: FileClaims
  presence: Presence
  watcher: Watcher
}

/** What keeps a worktree's head from being safe on its remote, or else where it stands. */
async function standingOf(root: string): Promise<{ problem?: string; place: string }> {
  const checkout = findCheckout(root)
  const branch = checkout && currentBranch(checkout)
  const [head = '', remotes, upstream] = await Promise.all([
    gitText(root, ['rev-parse', 'HEAD']),
    gitText(root, ['remote']),
    gitText(root, ['for-each-ref', '--format=%(upstream:remotename) %(upstream:remoteref)', `refs/heads/${branch}`]),
  ])
  const place = `${branch ?? 'a detached head'} at ${head.slice(0, 7)} in ${withTilde(root)}`
  if (!remotes) return { place }
  const [remote, ref] = upstream?.trim() ? upstream.split(' ') : []
  const name = remote ?? remotes.split('\n').find((each) => each === 'origin') ?? remotes.split('\n')[0] ?? ''
  for (const candidate of new Set([`refs/heads/${branch}`, ref ?? `refs/heads/${branch}`]))
    if ((await remoteTip(root, name, candidate)) === head) return { place }
  return { place, problem: `${place} is not the head of its branch on ${name}` }
}

/** Passes one session's work to another, and only once that work is committed and on the remote. */
export function createHandovers({ db, log, registry, mailbox, queue, fileClaims, presence, watcher }: Deps) {
  migrate(db, 'handovers', [
    'CREATE TABLE handovers (runner INTEGER PRIMARY KEY REFERENCES sessions ON DELETE CASCADE, taker INTEGER NOT NULL, tries INTEGER NOT NULL)',
  ])
  const of = ({ key }: Session) => db.get<Handover>('SELECT * FROM handovers WHERE runner = ?', key)

  function close(runner: Session, how: string): void {
    db.run('DELETE FROM handovers WHERE runner = ?', runner.key)
    mailbox.withdraw(runner, 'handover')
    for (const card of queue.pending(runner))
      if (card.kind === 'collision' && card.status === 'open' && !card.data) queue.drop(card, `the hand-over ${how}`)
    log.append('collision.handover', `The hand-over from ${runner.name} ${how}`, runner)
  }

  function cancel(runner: Session): void {
    close(runner, 'is called off')
    fileClaims.reserve(runner, false)
    if (isLive(runner))
      mailbox.post(runner, { kind: 'message', text: 'The hand-over is called off. The work is yours again.' })
  }

  function complete(runner: Session, taker: Session, roots: string[], places: string[]): void {
    const claims = fileClaims.of(runner)
    close(runner, `to ${taker.name} is verified: ${places.join('; ')}`)
    fileClaims.move(claims, () => ({ session: taker.key, sure: 1, call: null, before: null, was: null }))
    presence.leave(runner)
    for (const root of roots) presence.worked(taker, root)
    const files = claims.length ? ` Its files are yours: ${pathList(claims)}.` : ''
    mailbox.post(taker, {
      kind: 'message',
      text: `${runner.name} has handed its work over to you. It is committed and verified: ${places.join('; ') || 'no repository'}.${files}`,
    })
    mailbox.post(runner, { kind: 'notice', text: `Your work is with ${taker.name} now. Leave its files alone.` })
  }

  function nudge(runner: Session, { tries, taker }: Handover, problem: string): void {
    db.update('handovers', runner.key, { tries: tries + 1 })
    if (tries === 0)
      mailbox.post(runner, {
        kind: 'message',
        topic: 'handover',
        text: `The hand-over is not finished: ${problem}. Mend that, and end your turn.`,
      })
    if (tries !== 1 || queue.pending(runner).some(({ kind }) => kind === 'hold')) return
    queue.raise(runner, {
      kind: 'collision',
      route: 'mail',
      question: `The hand-over from ${runner.name} to ${registry.get(taker).name} is stuck: ${problem}`,
      options: [
        { id: 'retry', label: 'Commit and push it now' },
        { id: 'cancel', label: 'Call the hand-over off' },
      ],
    })
  }

  queue.onChange((card) => {
    const runner =
      card.kind === 'collision' &&
      card.status === 'answered' &&
      card.answer?.choices[0] === 'cancel' &&
      registry.get(card.session)
    if (runner && of(runner)) cancel(runner)
  })

  return {
    cancel,
    runners: () => db.all<Handover>('SELECT * FROM handovers').map(({ runner }) => runner),
    takerFrom(runner: Session): Session | undefined {
      const handover = of(runner)
      return handover && registry.get(handover.taker)
    },

    begin(runner: Session, taker: Session): void {
      if (runner.key === taker.key) throw new RostrumError('usage', 'A session cannot hand over to itself.')
      if (runner.company !== taker.company)
        throw new RostrumError('refused', 'Work is never handed from one company to another.')
      if (of(runner))
        throw new RostrumError(
          'duplicate',
          `${runner.name} is already handing over.`,
          `Call it off with: rostrum handover ${runner.name} --cancel`,
        )
      db.insert('handovers', { runner: runner.key, taker: taker.key, tries: 0 })
      fileClaims.reserve(runner, true)
      const text = `Hand your work over to ${taker.name} now. Change nothing more: commit your own files, push the branch, say what is left to do in a report, and end your turn.`
      mailbox.post(runner, { kind: 'message', topic: 'handover', text })
      log.append('collision.handover', `${runner.name} is told to hand over to ${taker.name}`, runner)
    },

    /** When the runner's turn has ended, and it has had its orders. */
    async verify(runner: Session): Promise<void> {
      if (!of(runner) || mailbox.holds(runner, 'handover')) return
      const { worktrees } = await watcher.refresh(true)
      const roots = worktrees.flatMap(({ root }) =>
        presence.workers(root).some(({ key }) => key === runner.key) ? root : [],
      )
      const standings = await Promise.all(roots.map(standingOf))
      db.transaction(() => {
        const handover = of(runner)
        if (!handover) return
        const dirty = new Set(worktrees.flatMap(({ root, dirty }) => dirty.map(({ path }) => `${root}/${path}`)))
        const uncommitted = fileClaims.of(runner).filter(({ path }) => dirty.has(path))
        const problem = uncommitted.length
          ? `${pathList(uncommitted)} is not committed`
          : standings.find(({ problem }) => problem)?.problem
        const taker = registry.get(handover.taker)
        if (!isLive(taker)) cancel(runner)
        else if (problem) nudge(runner, handover, problem)
        else
          complete(
            runner,
            taker,
            roots,
            standings.map(({ place }) => place),
          )
      })
    },
  }
}
