import { useLayoutEffect, useRef } from 'preact/hooks'
import { keyedOf } from '../cards/focus.ts'
import type { CardView } from '../cards/view.ts'
import { Age } from './age.tsx'
import { Always } from './always.tsx'
import { Markdown } from './markdown.tsx'
import { answer, begin, cards, choose, desk, drop, focus, select, ticked, typing } from './state.ts'
import { TextBox } from './text-box.tsx'

const KINDS: Record<CardView['kind'], string> = {
  picker: 'question',
  prose: 'question',
  ask: 'question',
  permission: 'permission',
  plan: 'plan',
  blocked: 'blocked',
  approval: 'request',
  hold: 'held',
  alert: 'alert',
  collision: 'collision',
}

const Asker = ({ card }: { card: CardView }) => (
  <>
    {card.critical && <span class="tag critical">critical</span>}
    <b>{card.session}</b>
    <span class="tag">{KINDS[card.kind]}</span>
  </>
)

function Options({ card }: { card: CardView }) {
  const picked = ticked.value[card.id] ?? []
  return (
    <div class="options">
      {keyedOf(card).map(({ id, label, description, recommended }, place) => (
        <button
          key={id}
          type="button"
          class="option"
          disabled={!card.answerable || card.status !== 'open'}
          aria-pressed={card.multi ? picked.includes(id) : undefined}
          // The second half of a double click would land on the next card.
          onClick={(event) => event.detail < 2 && choose(card, id)}
        >
          <kbd>{place < 9 ? place + 1 : '·'}</kbd>
          <span>
            {card.multi && (picked.includes(id) ? '☑ ' : '☐ ')}
            <b>{recommended ? label.replace(/\s*\(recommended\)\s*$/i, '') : label}</b>{' '}
            {recommended && <span class="tag">recommended</span>}
            {description && <small>{description}</small>}
          </span>
        </button>
      ))}
    </div>
  )
}

function Actions({ card }: { card: CardView }) {
  const picked = ticked.value[card.id] ?? []
  const purpose = typing.value?.purpose
  if (purpose === 'always') return <Always card={card} />
  if (purpose === 'drop')
    return <TextBox focused label="Why drop it? (optional)" onSend={(note) => drop(card, note || undefined)} />
  if (purpose)
    return <TextBox focused label="Your own words" onSend={async (text) => text && answer(card, picked, text)} />
  return (
    <footer>
      {card.multi && card.answerable && (
        <button type="button" disabled={!picked.length} onClick={() => answer(card, picked)}>
          <kbd>↵</kbd> Send {picked.length} chosen
        </button>
      )}
      {card.answerable && (
        <button type="button" onClick={() => begin('answer', card)}>
          <kbd>t</kbd> Own words
        </button>
      )}
      {card.canMakeRule && (
        <button type="button" onClick={() => begin('always', card)}>
          <kbd>a</kbd> Always do this
        </button>
      )}
      <button type="button" onClick={() => begin('drop', card)}>
        <kbd>d</kbd> Drop
      </button>
      <span class="quiet">
        {card.id} · {card.window}
      </span>
    </footer>
  )
}

function OpenCard({ card }: { card: CardView }) {
  const element = useRef<HTMLElement>(null)
  useLayoutEffect(() => element.current?.scrollIntoView({ block: 'nearest' }), [])
  const place = [card.company, card.repository, card.branch].filter(Boolean).join(' · ')
  return (
    <article ref={element} class="card focused" aria-current="true" data-card={card.id}>
      <header>
        <Asker card={card} />
        <span class="quiet grow">{place}</span>
        <Age since={card.createdAt} />
      </header>
      {card.task && <p class="quiet task">{card.task}</p>}
      <h3>{card.question}</h3>
      {card.context && (
        // biome-ignore lint/a11y/noNoninteractiveTabindex: a region that scrolls must be reachable by keyboard
        <section class="context" tabIndex={0} aria-label="Context">
          <Markdown text={card.context} />
        </section>
      )}
      {card.status !== 'open' && (
        <p class="notice">This card was closed elsewhere while you typed. Esc puts it away.</p>
      )}
      {!card.answerable && <p class="notice">Answer this one in its window: {card.window}</p>}
      {card.limit && <p class="notice">{`${card.session}: ${card.limit}`}</p>}
      {card.offer && (
        <p class="notice">One rule can answer {card.offer}. Choose “Always do this”, then “for all such”.</p>
      )}
      <Options card={card} />
      <Actions card={card} />
    </article>
  )
}

const CardRow = ({ card }: { card: CardView }) => (
  <button type="button" class="card row" data-card={card.id} onClick={() => select(card.id)}>
    <Asker card={card} />
    <span class="grow">{card.question}</span>
    <Age since={card.createdAt} />
  </button>
)

/** The card in focus keeps the top, so that nothing that arrives can move its buttons from under the pointer. */
export function Cards() {
  const current = cards.value.find(({ id }) => id === focus.value.id)
  const place = current ? cards.value.indexOf(current) : 0
  const others = [...cards.value.slice(place + 1), ...cards.value.slice(0, place)].sort(
    (a, b) => Number(b.critical) - Number(a.critical),
  )
  return (
    <section class="cards" aria-labelledby="cards">
      <h2 id="cards">
        Cards <span class="quiet">{cards.value.length > 1 ? `${place + 1} of ${cards.value.length}` : ''}</span>
      </h2>
      {current && <OpenCard key={current.id} card={current} />}
      {others.map((card) => (
        <CardRow key={card.id} card={card} />
      ))}
      {!current && (
        <p class="empty">
          <b>Nothing needs you.</b>{' '}
          {desk.value?.sessions.length
            ? 'Questions and permissions from every session appear here.'
            : 'Open an agent session, and what it asks appears here.'}
        </p>
      )}
    </section>
  )
}
