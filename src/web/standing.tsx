import { age } from '../base/clock.ts'
import { call } from './api.ts'
import { attempt, desk, now } from './state.ts'
import { TextBox } from './text-box.tsx'

const act = (label: string, work: () => Promise<unknown>, done: string) => (
  <button type="button" class="act" onClick={(event) => event.detail < 2 && attempt(work().then(() => done))}>
    {label}
  </button>
)

/** What goes on deciding after its card has closed: refusals, standing holds and rules. */
export function Standing() {
  const { refused = [], freezes = [], rules = [] } = desk.value ?? {}
  const freeze = async (words: string) =>
    words && attempt(call('hold', { words }).then(({ id, kinds }) => `${id} refuses ${kinds.join(', ')}`))
  return (
    <section class="standing" aria-labelledby="standing">
      <h2 id="standing">Holds and rules</h2>
      <ul>
        {freezes.map(({ id, words, kinds, endsAt }) => (
          <li key={id}>
            <span>
              <b>{id}</b> “{words}” refuses {kinds.join(', ')}
              {endsAt && ` for ${age(endsAt - now.value)} more`}
            </span>
            {act('Lift', () => call('hold.lift', { id }), `${id} is lifted`)}
          </li>
        ))}
        {refused.map(({ id, session, question, answer }) => (
          <li key={id}>
            <span>
              <b>{session}</b> is held: {question} <span class="quiet">({answer ?? 'dropped'})</span>
            </span>
            {act('Go after all', () => call('answer', { id, choices: ['go'] }), `${session}: Go`)}
          </li>
        ))}
        {rules.map(({ id, text, disabled, expiresAt }) => (
          <li key={id}>
            <span>
              <b>{id}</b> {text} <span class="tag">{disabled ? 'disabled' : `${age(expiresAt - now.value)} left`}</span>
            </span>
            {act(
              disabled ? 'Enable' : 'Disable',
              () => call('rules.change', { id, change: disabled ? 'enable' : 'disable' }),
              `${id} is ${disabled ? 'enabled' : 'disabled'}`,
            )}
            {act('Remove', () => call('rules.change', { id, change: 'remove' }), `${id} is removed`)}
          </li>
        ))}
      </ul>
      <TextBox label="Put a hold on every session: “no merges until I'm back”" onSend={freeze} />
    </section>
  )
}
