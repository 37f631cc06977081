import { claude } from './claude/index.ts'
import type { Engine } from './engine.ts'

export const ENGINES: Engine[] = [claude]
