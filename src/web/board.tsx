import type { SessionView } from '../sessions/board.ts'
import { Age } from './age.tsx'
import { call } from './api.ts'
import { attempt, desk } from './state.ts'
import { TextBox } from './text-box.tsx'

const MARKS: Record<SessionView['state'], string> = { working: '●', waiting: '◆', idle: '○', ended: '–', dead: '✕' }

function WorkingSet({ name }: { name: string }) {
  const set = desk.value?.workingSets.find(({ session }) => session === name)
  if (!set) return null
  const files = [
    ...set.worktrees.flatMap(({ claimed, probable }) => [...claimed, ...probable.map((path) => `${path} (probably)`)]),
    ...set.outside,
  ]
  const kinds = new Set(desk.value?.collisions.flatMap(({ kind, sessions }) => (sessions.includes(name) ? kind : [])))
  const facts = [
    files.length &&
      `Changing ${files.slice(0, 3).join(', ')}${files.length > 3 ? ` and ${files.length - 3} more` : ''}`,
    set.ports.length && `port ${set.ports.join(', ')}`,
    set.stashes.length && `${set.stashes.length} stashed`,
    ...set.worktrees.map(({ pullRequest }) => pullRequest),
    ...set.blockers,
  ].filter(Boolean)
  if (!facts.length && !kinds.size) return null
  return (
    <p class="quiet">
      {[...kinds].map((kind) => (
        <span key={kind} class="tag critical">
          {kind}
        </span>
      ))}{' '}
      {facts.join(' · ')}
    </p>
  )
}

function Session({ session }: { session: SessionView }) {
  const {
    name,
    engine,
    company,
    repository,
    branch,
    task,
    state,
    since,
    report,
    lastWords,
    undelivered,
    stuck,
    limit,
    role,
  } = session
  const send = async (text: string) =>
    text && attempt(call('send', { to: name, text }).then(() => `Queued for ${name}`))
  return (
    <li class={`session ${state}`} data-session={name}>
      <header>
        <b>{name}</b>
        {role && <span class="tag">{role}</span>}
        <span class="quiet grow">{[engine, company, repository, branch].filter(Boolean).join(' · ')}</span>
        <span class="state">
          <span aria-hidden="true">{MARKS[state]}</span> {state} <Age since={since} />
        </span>
      </header>
      {task && <p>{task}</p>}
      {report && (
        <p class="quiet">
          Reported {report.state} <Age since={report.at} /> ago: {report.text}
        </p>
      )}
      {state === 'idle' && lastWords && lastWords !== report?.text && (
        <p class="quiet">Last said: {lastWords.replace(/\*\*|`|#+ /g, '')}</p>
      )}
      <WorkingSet name={name} />
      {(undelivered > 0 || limit) && (
        <p>
          {undelivered > 0 && (
            <span class={stuck ? 'tag critical' : 'tag'}>{`${undelivered} undelivered${stuck ? ', stuck' : ''}`}</span>
          )}{' '}
          {limit && <span class="tag">{limit}</span>}
        </p>
      )}
      <footer>
        <TextBox label={`Message ${name}`} session={name} onSend={send} />
        <span class="quiet" title={session.window}>
          {session.window}
        </span>
      </footer>
    </li>
  )
}

export function Board() {
  const sessions = desk.value?.sessions ?? []
  return (
    <section class="board" aria-labelledby="board">
      <h2 id="board">
        Sessions <span class="quiet">{sessions.length || ''}</span>
      </h2>
      {sessions.length ? (
        <ul>
          {sessions.map((session) => (
            <Session key={session.name} session={session} />
          ))}
        </ul>
      ) : (
        <p class="empty">
          No session is open. Start an agent in any terminal. If one is running already, run <code>rostrum doctor</code>
          .
        </p>
      )}
    </section>
  )
}
