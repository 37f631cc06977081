import { readIfThere, realPath, writeWhole } from '../../base/files.ts'
import type { Site } from '../engine.ts'
import type { Entry } from '../json-config.ts'
import { record } from '../lenient.ts'
import { configFile, configFolder, hooksFile } from './folder.ts'
import { commandFor, EVENTS, type ListedHook } from './hooks.ts'
import { tomlDocument } from './toml-document.ts'

/** Codex keeps each hook's trust in config.toml, under `FILE:event_name:GROUP:HOOK`. */
const STATE = ['hooks', 'state']

const config = () => tomlDocument(configFile(), readIfThere(configFile()))
const snakeCase = (event: string) => event.replace(/(?<=.)[A-Z]/g, '_$&').toLowerCase()

/** The keys of the trust that is on record for hooks.json. Codex resolves links in `CODEX_HOME`, but not in `HOME`. */
function recorded(document = config()) {
  const files = [hooksFile(), `${realPath(configFolder())}/hooks.json`]
  return Object.entries(record.parse(document.get(STATE))).flatMap(([key, value]) => {
    const [, file = '', event, group, hook] = /^(.*):(\w+):(\d+):(\d+)$/.exec(key) ?? []
    return files.includes(file) ? { key, file, event, group: Number(group), hook, value: record.parse(value) } : []
  })
}

/** The place of our group in each event's list, by the event's name in a key. */
export function placesOfOurs(site: Site): Map<string, number> {
  let hooks: Record<string, unknown> = {}
  try {
    hooks = record.parse(JSON.parse(readIfThere(hooksFile()) ?? '{}').hooks)
  } catch {}
  const command = JSON.stringify(commandFor(site))
  return new Map(
    EVENTS.flatMap((event) => {
      const place = [hooks[event] ?? []].flat().findIndex((group) => JSON.stringify(group).includes(command))
      return place < 0 ? [] : [[snakeCase(event), place] as const]
    }),
  )
}

/** Whether each of our hooks has a hash on record. Only Codex can say that it is the right one. */
export function isTrustRecorded(site: Site): boolean {
  const places = placesOfOurs(site)
  const ours = recorded().filter(({ event = '', group, value }) => places.get(event) === group && value.trusted_hash)
  return new Set(ours.map(({ event }) => event)).size === EVENTS.length
}

export const trustEntries = (hooks: ListedHook[]): Entry[] =>
  hooks
    .filter(({ trustStatus }) => trustStatus !== 'trusted')
    .map(({ key, currentHash }) => ({ path: [...STATE, key], value: { trusted_hash: currentHash } }))

/** With ours gone from `places`, the owner's later hooks move up one, and would lose their trust if it stayed behind. */
export function closeGaps(places: Map<string, number>): void {
  const document = config()
  const before = document.text()
  for (const { key, file, event = '', group, hook, value } of recorded(document).sort((a, b) => a.group - b.group)) {
    const gap = places.get(event)
    if (gap === undefined || group < gap) continue
    document.remove([...STATE, key])
    if (group > gap) document.set([...STATE, `${file}:${event}:${group - 1}:${hook}`], value)
  }
  if (document.text() !== before) writeWhole(configFile(), document.text())
}
