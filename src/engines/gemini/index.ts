import { claude } from '../claude/index.ts'
import type { Engine } from '../engine.ts'

export const gemini: Engine = {
  name: 'gemini',
  title: 'gemini',
  capabilities: claude.capabilities,
  decode: () => undefined,
  encode: () => undefined,
  setup: { ...claude.setup, isPresent: () => false, refresh() {}, undoPlan: () => [], disconnect: async () => {} },
}
