import { claude } from '../claude/index.ts'
import type { Engine } from '../engine.ts'

export const codex: Engine = {
  name: 'codex',
  title: 'codex',
  capabilities: claude.capabilities,
  decode: () => undefined,
  encode: () => undefined,
  setup: { ...claude.setup, isPresent: () => false, refresh() {}, undoPlan: () => [], disconnect: async () => {} },
}
