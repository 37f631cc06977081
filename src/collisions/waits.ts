import type { Clock } from '../base/clock.ts'
import type { Queue } from '../cards/queue.ts'
import type { Mailbox } from '../sessions/mailbox.ts'
import type { Registry, Session } from '../sessions/registry.ts'
import type { Database } from '../store/database.ts'
import type { Log } from '../store/log.ts'
import { migrate } from '../store/migrate.ts'
import { type FileClaims, IDLE_AFTER } from './claims.ts'
import { nameFor, pathList } from './wording.ts'

/** `edits` is 1 when the session only wants to edit the file, which its holder's idleness allows. */
export type Wait = { session: number; holder: number; path: string; root: string; edits: 0 | 1 }

export type Waits = ReturnType<typeof createWaits>

interface Deps {
  db: Database
  log: Log
  clock: Clock
  registry: Registry
  mailbox: Mailbox
  queue: Queue
  fileClaims: FileClaims
}

/** Sessions that were refused a file. Each is woken when it is free; two that wait on each other go to the owner. */
export function createWaits({ db, log, clock, registry, mailbox, queue, fileClaims }: Deps) {
  migrate(db, 'waits', [
    `CREATE TABLE waits (session INTEGER NOT NULL REFERENCES sessions ON DELETE CASCADE, holder INTEGER NOT NULL,
       path TEXT NOT NULL, root TEXT NOT NULL, edits INTEGER NOT NULL, PRIMARY KEY (session, holder, path))`,
  ])
  const all = () => db.all<Wait>('SELECT * FROM waits ORDER BY path')
  const between = (session: number, holder: number) =>
    all().filter((wait) => wait.session === session && wait.holder === holder)
  /** A background subagent goes on working after its session's turn has ended. */
  const lastCalls = new Map<number, number>()
  const isIdle = ({ key, state, stateAt }: Session) =>
    state !== 'working' && clock() - Math.max(stateAt, lastCalls.get(key) ?? 0) >= IDLE_AFTER

  const deadlocks = () =>
    queue
      .open()
      .filter(({ kind }) => kind === 'collision')
      .flatMap((card) => (card.data ? { card, pair: JSON.parse(card.data) as [number, number] } : []))

  function review(): void {
    const over = all().filter(({ holder, path, edits }) => {
      const claim = fileClaims.on(path).find(({ session }) => session === holder)
      return !claim || (edits && (!claim.sure || isIdle(registry.get(holder))))
    })
    for (const { session, holder, path } of over)
      db.run('DELETE FROM waits WHERE session = ? AND holder = ? AND path = ?', session, holder, path)
    for (const key of new Set(over.map(({ session }) => session))) {
      // A session that was refused one command is not woken until all that stood in its way has gone.
      const freed = over.filter(
        ({ session, holder, edits }) => session === key && (edits || !between(key, holder).some((rest) => !rest.edits)),
      )
      if (freed.length)
        mailbox.post(registry.get(key), {
          kind: 'message',
          text: `Free now: ${pathList(freed)}. Read it again before you go on, as it may have changed.`,
        })
    }
    for (const {
      card,
      pair: [a, b],
    } of over.length ? deadlocks() : [])
      if (!between(a, b).length || !between(b, a).length) queue.drop(card, 'they no longer wait on each other')
  }
  fileClaims.onEnd(review)

  queue.onChange((card) => {
    if (card.kind !== 'collision' || card.status !== 'answered' || !card.data) return
    const pair: [number, number] = JSON.parse(card.data)
    const [choice] = card.answer?.choices ?? []
    if (choice === undefined) {
      for (const key of pair)
        mailbox.post(registry.get(key), {
          kind: 'owner',
          card: card.id,
          words: card.answer?.text,
          text: `You and another session wait on each other's files. The owner's answer (${card.id}) comes with this note.`,
        })
      return
    }
    const [first, second] = choice === '1' ? pair : (pair.toReversed() as [number, number])
    const wanted = between(first, second)
    queue.relayed(card)
    fileClaims.end(wanted.flatMap(({ path }) => fileClaims.on(path)).filter(({ session }) => session === second))
    mailbox.post(registry.get(second), {
      kind: 'notice',
      text: `The owner has let another session go first on ${pathList(wanted)}. Your changes there are still on disk.`,
    })
  })

  function raiseDeadlock(session: Session, holder: Session): void {
    if (deadlocks().some(({ pair }) => pair.includes(session.key) && pair.includes(holder.key))) return
    const other = holder.company === session.company ? holder.name : "another company's session"
    const [mine, theirs] = [between(session.key, holder.key), between(holder.key, session.key)].map((waits) =>
      pathList(waits),
    )
    queue.raise(session, {
      kind: 'collision',
      route: 'feature',
      question: `${session.name} and ${other} wait on each other. Who goes first?`,
      options: [
        { id: '1', label: session.name, description: `It may then edit ${mine}` },
        { id: '2', label: other, description: `It may then edit ${theirs}` },
      ],
      data: JSON.stringify([session.key, holder.key]),
    })
  }

  return {
    all,
    isIdle,
    touch: ({ key }: Session) => void lastCalls.set(key, clock()),
    review,

    add(session: Session, holder: Session, files: { path: string; root: string }[], edits: boolean): void {
      for (const { path, root } of files)
        db.run('REPLACE INTO waits VALUES (?, ?, ?, ?, ?)', session.key, holder.key, path, root, Number(edits))
      log.append(
        'collision.refused',
        `${session.name} was refused ${pathList(files)}, held by ${nameFor(holder, session)}`,
        session,
      )
      // A refused whole-tree command has a way out of its own, so only edits can be stuck.
      if (edits && between(holder.key, session.key).some((wait) => wait.edits)) raiseDeadlock(session, holder)
    },

    /** With `onlyCommands`, what it was refused as a whole-tree command: it has since found another way. */
    cancel(session: Session, onlyCommands = false): void {
      if (db.run('DELETE FROM waits WHERE session = ? AND NOT (edits AND ?)', session.key, Number(onlyCommands)))
        log.appendMinor('collision.freed', session.name)
      for (const {
        card,
        pair: [a, b],
      } of onlyCommands ? [] : deadlocks())
        if ([a, b].includes(session.key)) queue.drop(card, 'they no longer wait on each other')
    },
  }
}
