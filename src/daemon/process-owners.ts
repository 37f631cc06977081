import { environmentOf } from '../base/processes.ts'
import { agentsIn } from '../engines/variables.ts'
import { isLive, type Registry, type Session } from '../sessions/registry.ts'

/** Whose a process is. A server started with `&` loses its parent, but keeps its session's variables. */
export const processOwners =
  ({ registry }: { registry: Registry }) =>
  (pid: number): Session | undefined =>
    registry.owning(pid) ??
    agentsIn(environmentOf(pid))
      .flatMap(({ engine, id }) => (id && registry.find(engine, id)) || [])
      .filter(isLive)
      .sort((a, b) => b.key - a.key)[0]
