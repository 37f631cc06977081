import { claude } from '../claude/index.ts'
import type { Engine } from '../engine.ts'

export const grok: Engine = {
  name: 'grok',
  title: 'grok',
  capabilities: claude.capabilities,
  decode: () => undefined,
  encode: () => undefined,
  setup: { ...claude.setup, isPresent: () => false, refresh() {}, undoPlan: () => [], disconnect: async () => {} },
}
