import { desk } from './state.ts'

const time = new Intl.DateTimeFormat(undefined, { hour: '2-digit', minute: '2-digit' })

export const Log = () => (
  <section class="log" aria-labelledby="log">
    <h2 id="log">Log</h2>
    {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard */}
    <ol tabIndex={0} aria-labelledby="log">
      {desk.value?.log.toReversed().map(({ seq, at, text }) => (
        <li key={seq}>
          <time>{time.format(at)}</time> <span>{text}</span>
        </li>
      ))}
    </ol>
  </section>
)
