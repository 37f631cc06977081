import type { Action, GateContext } from './types.ts'

export type * from './types.ts'

export async function classifyCommand(_command: string, _context: GateContext): Promise<Action[]> {
  return []
}

export function classifyFileAccess(_path: string, _mode: 'read' | 'write', _context: GateContext): Action[] {
  return []
}

export function classifyMcpCall(_server: string, _tool: string, _input: unknown, _context: GateContext): Action[] {
  return []
}
