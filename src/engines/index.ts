import type { Paths } from '../base/paths.ts'
import { claude } from './claude/index.ts'
import { codex } from './codex/index.ts'
import type { Engine, Variable } from './engine.ts'
import { gemini } from './gemini/index.ts'
import { grok } from './grok/index.ts'
import { opencode } from './opencode/index.ts'

export const ENGINES: Engine[] = [claude, codex, grok, gemini, opencode]

/** Reads a payload that came to `named`'s hook. Another engine may have sent it, and then its event counts once. */
export function decodeHook(named: Engine, payload: unknown, variable: Variable, paths: Paths) {
  for (const engine of ENGINES) {
    const whose = engine === named ? undefined : engine.recognise?.(payload, variable, paths)
    if (whose) return { engine, event: whose === 'mine' ? engine.decode(payload, variable) : undefined }
  }
  return { engine: named, event: named.decode(payload, variable) }
}
