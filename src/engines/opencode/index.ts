import { claude } from '../claude/index.ts'
import type { Engine } from '../engine.ts'

export const opencode: Engine = {
  name: 'opencode',
  title: 'opencode',
  capabilities: claude.capabilities,
  decode: () => undefined,
  encode: () => undefined,
  setup: { ...claude.setup, isPresent: () => false, refresh() {}, undoPlan: () => [], disconnect: async () => {} },
}
