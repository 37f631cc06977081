import { execFileSync } from 'node:child_process'
import { readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { launchBrowser } from '../e2e/harness/browser.ts'
import { bash, call, picker, say } from '../e2e/harness/model.ts'
import { createWorld, FREE_SHELL } from '../e2e/harness/world.ts'
import { median, repeated } from './figures.ts'

const IDLE_SECONDS = 60
const ASKS = {
  picker: (text) => call('AskUserQuestion', { questions: [picker(text, ['Yes', 'No'])] }),
  'question in prose': (text) => say(`${text}\n\n1. Start now\n2. Wait a day`),
}

/** Nanoseconds on a CPU, over all of a process's threads. */
const cpuOf = (pid) =>
  execFileSync('sh', ['-c', `cat /proc/${pid}/task/*/schedstat`], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .reduce((sum, line) => sum + Number.parseInt(line, 10), 0)

/** Three real Claude Code windows and the page in Chromium. It reads /proc, so it needs Linux. */
export async function run() {
  const world = await createWorld()
  await world.up()
  const windows = [await world.claude({ args: FREE_SHELL }), await world.claude(), await world.claude()]
  const [window, conductor] = windows
  await conductor.run(bash('rostrum link conduct'))
  await window.run(bash('touch made.txt && git status'))
  const { pid, url } = (await world.json('status')).daemon
  const browser = await launchBrowser()
  const page = await browser.newPage()
  await page.goto(url)

  const rows = []
  for (const [name, ask] of Object.entries(ASKS)) {
    const rounds = await repeated(11, async (round) => {
      const text = `Should I take on ${name} number ${round}?`
      const shown = page.evaluate(
        (wanted) =>
          new Promise((done) => {
            new MutationObserver(
              () =>
                document.querySelector('h3')?.textContent === wanted && requestAnimationFrame(() => done(Date.now())),
            ).observe(document.body, { childList: true, subtree: true })
          }),
        text,
      )
      let askedAt
      const heard = new Promise((done) =>
        window.run(
          () => {
            askedAt = Date.now()
            return ask(text)
          },
          ({ at }) => done(at) ?? say('Done.'),
        ),
      )
      const visible = (await shown) - askedAt
      await sleep(800)
      const pressedAt = performance.now()
      await page.keyboard.press('1')
      const answered = (await heard) - pressedAt
      await sleep(400)
      return { visible, answered }
    })
    rows.push(
      {
        measure: `Model asks → card on the page, ${name}`,
        value: median(rounds.map(({ visible }) => visible)),
        unit: 'ms',
        baseline: `first of the run: ${rounds[0].visible} ms`,
        target: '100 ms',
      },
      {
        measure: `Key on the page → model request, ${name}`,
        value: median(rounds.map(({ answered }) => answered)),
        unit: 'ms',
        target: '150 ms',
      },
    )
  }

  await sleep(10_000)
  const [requests, cpu] = [world.model.requests.length, cpuOf(pid)]
  await sleep(IDLE_SECONDS * 1000)
  const childrenOf = (parent) =>
    readFileSync(`/proc/${parent}/task/${parent}/children`, 'utf8').split(' ').filter(Boolean)
  rows.push(
    {
      measure: `Model requests in ${IDLE_SECONDS} idle seconds`,
      value: world.model.requests.length - requests,
      unit: '',
      target: '0',
    },
    {
      measure: 'Idle daemon, CPU',
      value: (cpuOf(pid) - cpu) / IDLE_SECONDS / 1e7,
      unit: '% of a core',
      target: '0.5%',
    },
    {
      measure: 'Idle daemon, resident memory',
      value: Number(/VmRSS:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024,
      unit: 'MB',
      target: '80 MB',
    },
    {
      measure: 'Helper processes',
      value: [pid, ...windows.map((each) => each.pid)].flatMap(childrenOf).length,
      unit: '',
      target: '0',
    },
  )
  await browser.close()
  await world.close()
  return rows
}
