import type { Collision } from '../collisions/picture.ts'
import type { Excerpt } from '../collisions/scan/index.ts'
import type { OutputOf } from '../daemon/operations.ts'
import { desk } from './state.ts'

const CELLS = { overlap: '○ merges', conflict: '✕ conflict', sequence: '✕ same number', counter: '✕ counter' }

const Lines = ({ side, excerpt: { start, count, text, truncated } }: { side: string; excerpt: Excerpt }) => (
  <figure>
    <figcaption class="quiet">
      {side}, {count > 1 ? `lines ${start}–${start + count - 1}` : `line ${start}`}
    </figcaption>
    <pre class="lines">{count ? `${text}${truncated ? '…' : ''}` : '(nothing)'}</pre>
  </figure>
)

function Detail({ collision: { kind, sides, paths, advice, clashes }, open }: { collision: Collision; open: boolean }) {
  return (
    <details open={open}>
      <summary>
        <span class="tag critical">{kind}</span> <b>{sides.join(' and ')}</b> {paths.slice(0, 3).join(', ')}
        {paths.length > 3 && ` and ${paths.length - 3} more`}
      </summary>
      <p class="quiet">{advice}</p>
      {clashes.map(({ paths, what, hunks }) => (
        <div key={paths.join()}>
          <p>
            <code>{paths.join(', ')}</code> {what !== 'contents' && <span class="quiet">{what}</span>}
          </p>
          {hunks.map(([ours, theirs]) => (
            <div key={ours.start} class="hunk">
              <Lines side={sides[0]} excerpt={ours} />
              <Lines side={sides[1]} excerpt={theirs} />
            </div>
          ))}
        </div>
      ))}
    </details>
  )
}

function SharedFiles({
  map: { repository, sessions, files, moreFiles, order },
}: {
  map: OutputOf<'desk'>['maps'][number]
}) {
  return (
    <>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
      <section class="map" tabIndex={0} aria-label={`Shared files in ${repository}`}>
        <table>
          <thead>
            <tr>
              <th>{repository}</th>
              {sessions.map((name) => (
                <th key={name}>{name}</th>
              ))}
            </tr>
          </thead>
          <tbody>
            {files.map(({ path, cells }) => (
              <tr key={path}>
                <th scope="row">
                  <code>{path}</code>
                </th>
                {cells.map((cell) => (
                  <td class={cell === 'overlap' ? 'quiet' : 'removed'}>{cell && CELLS[cell]}</td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </section>
      {moreFiles > 0 && <p class="quiet">and {moreFiles} more shared files</p>}
      <p class="quiet">Suggested landing order</p>
      <ol>
        {order.map(({ session, reason }) => (
          <li key={session}>
            <b>{session}</b> <span class="quiet">{reason}</span>
          </li>
        ))}
      </ol>
    </>
  )
}

export function Collisions() {
  const { collisions = [], maps = [], uncompared = [] } = desk.value ?? {}
  if (!collisions.length && !maps.length && !uncompared.length) return null
  return (
    <section class="collisions" aria-labelledby="collisions">
      <h2 id="collisions">
        Collisions <span class="quiet">{collisions.length}</span>
      </h2>
      <div class="panel">
        {collisions.map((collision, place) => (
          <Detail key={`${collision.kind} ${collision.sides}`} collision={collision} open={place === 0} />
        ))}
        {maps.map((map) => (
          <SharedFiles key={map.repository} map={map} />
        ))}
        {uncompared.map((problem) => (
          <p key={problem} class="notice">
            {problem}
          </p>
        ))}
      </div>
    </section>
  )
}
