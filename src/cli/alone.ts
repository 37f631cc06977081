import { messageOf, RostrumError } from '../base/errors.ts'
import type { Paths } from '../base/paths.ts'
import { decodeHook, ENGINES } from '../engines/index.ts'
import { actionsOf, gateContext } from '../gate/classify.ts'
import { SAY } from '../gate/wording.ts'
import { openSettings } from '../settings/file.ts'

/** The hook's reply when there is no daemon to ask: held kinds are refused, and all else passes. */
export async function decideAlone(paths: Paths, name: string, body: Buffer, env: NodeJS.ProcessEnv): Promise<string> {
  const named = ENGINES.find((engine) => engine.name === name)
  const payload: unknown = JSON.parse(new TextDecoder().decode(body))
  const { engine, event } = named ? decodeHook(named, payload, (variable) => env[variable] || undefined, paths) : {}
  if (!engine || event?.type !== 'tool.before') return ''
  const { tool } = event.call
  const context = gateContext(
    (tool.kind === 'shell' && tool.cwd) || event.session.cwd || process.cwd(),
    openSettings(paths).current(),
    paths.home,
  )
  const deny = await actionsOf(tool, context).then(
    (actions) => {
      const ownersOnly = actions.find(({ kind }) => kind === 'rostrum')
      return ownersOnly ? SAY.ownersOnly(ownersOnly) : actions.length ? SAY.alone(actions) : undefined
    },
    (error) => (error instanceof RostrumError ? messageOf(error) : undefined),
  )
  return deny ? JSON.stringify(engine.encode({ deny }, payload)) : ''
}
