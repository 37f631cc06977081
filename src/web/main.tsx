import { effect } from '@preact/signals'
import { render } from 'preact'
import { signIn } from './api.ts'
import { Board } from './board.tsx'
import { Cards } from './cards.tsx'
import { Collisions } from './collisions.tsx'
import { onKey } from './keys.ts'
import { Log } from './log.tsx'
import { Standing } from './standing.tsx'
import { cards, connection, desk, stayLive, toast } from './state.ts'
import './style.css'

const TROUBLE = {
  lost: 'Connection lost. What you see may be out of date. Trying again; if Rostrum is off, run: rostrum up',
  refused: 'This browser is not signed in. In a terminal, run: rostrum open',
}

function Problems() {
  const state = connection.value
  const problems = [
    ...(state === 'lost' || state === 'refused' ? [TROUBLE[state]] : []),
    ...(desk.value?.problems ?? []),
  ]
  return problems.map((problem) => (
    <p key={problem} class="banner" role="alert">
      {problem}
    </p>
  ))
}

const Toast = () => (
  <p class={`toast ${toast.value?.failed ? 'failed' : ''}`} role="status">
    {toast.value?.text}
  </p>
)

const Page = () => (
  <>
    <header class="top">
      <h1>Rostrum</h1>
      <span class={`connection ${connection.value}`}>{connection.value === 'live' ? '● live' : '○ not live'}</span>
      <span class="keys quiet">
        <kbd>1</kbd>–<kbd>9</kbd> choose <kbd>t</kbd> own words <kbd>d</kbd> drop <kbd>j</kbd>
        <kbd>k</kbd> move <kbd>m</kbd> message
      </span>
    </header>
    <main>
      <Problems />
      {desk.value && (
        <div class="columns">
          <div>
            <Cards />
            <Collisions />
            <Standing />
          </div>
          <div>
            <Board />
            <Log />
          </div>
        </div>
      )}
      <Toast />
    </main>
  </>
)

effect(() => {
  document.title = cards.value.length ? `(${cards.value.length}) Rostrum` : 'Rostrum'
})
effect(() => {
  if (!toast.value) return
  const timer = setTimeout(() => (toast.value = undefined), toast.value.failed ? 10_000 : 3000)
  return () => clearTimeout(timer)
})
addEventListener('keydown', onKey)
addEventListener('hashchange', signIn)
render(<Page />, document.body)
signIn().finally(stayLive)
