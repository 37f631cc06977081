import { until } from '../../src/testing/until.ts'

/**
 * An engine's driver has:
 * - `engine`; `prepare(world)`, which puts the CLI on the world's PATH with an offline config and a protocol for the
 *   model; `configFiles(world)`, the files that connecting may change; optionally `stop(world)`, for what outlives a window
 * - `launch(world, { cwd, asks })`: a terminal at the prompt. Without `asks`, shell commands and edits need no permission
 * - the model's steps `shell(command)`, `guarded(command)` (needs a permission under `asks`), `write(path, content)`,
 *   `question(text, labels)` and `report(text)`
 * - `acceptDialog(window)`, which takes a dialog's first choice in the window, if the desk cannot
 */
export async function prepare(world, driver) {
  await driver.prepare(world)
  world.onClose(() => driver.stop?.(world))
}

let windows = 0

/** Opens a window of any engine and has one short turn in it, since some engines start a session only then. */
export async function openWindow(world, driver, { cwd = world.repo, asks = false } = {}) {
  const pane = await driver.launch(world, { cwd, asks })
  const mark = `WINDOW-${++windows}-`
  const requests = () => world.model.requests.filter(({ side, all }) => !side && all.includes(mark))
  const before = await world.rostrum('status', '--json')
  const window = {
    ...pane,
    requests,
    run: (...steps) => pane.type(world.model.script(...steps)),
    told: (text) =>
      until(() => requests().find(({ latest }) => latest.includes(text)), {
        every: 5,
        timeout: 40_000,
        explain: async () => `${text}\n${pane.screen()}\n${(await world.rostrum('log')).stdout}`,
      }),
    /** Its row on the board: the one whose task is its first prompt. */
    session: (wanted = {}) =>
      until(
        async () =>
          (await world.json('status')).sessions.find(
            (session) =>
              session.task.includes(mark) && Object.entries(wanted).every(([key, value]) => session[key] === value),
          ),
        { explain: async () => `${JSON.stringify(wanted)}\n${(await world.rostrum('status')).stdout}${pane.screen()}` },
      ),
  }
  await pane.type(`${mark}hello`)
  await window.told(mark)
  if (before.code === 0) await window.session({ state: 'idle' })
  return window
}
