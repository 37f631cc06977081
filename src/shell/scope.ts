import type { SyntaxNode } from './syntax.ts'
import type { Environment, ShellContext, Word } from './types.ts'
import { joinWords, literal, textsOf, unknown } from './word.ts'

const MOST_EXPORTS = 256

/** The name under which the positional parameters are kept. */
export const PARAMS = '@'

export function changeEnv(env: Environment, changes: [string, Word | undefined][], clear = false): Environment {
  if (!changes.length && !clear) return env
  // Each change copies the map, so its size is bounded to keep a long line linear.
  const all = [...(clear ? [] : env.changes), ...changes].slice(-MOST_EXPORTS)
  return { changes: new Map(all), cleared: clear || env.cleared }
}

/** A variable of the environment that a program would see. */
export function envValue(env: Environment, name: string, context: ShellContext): Word | undefined {
  if (env.changes.has(name)) return env.changes.get(name) ?? literal('')
  const inherited = Object.hasOwn(context.env, name) ? context.env[name] : undefined
  const value = name === 'HOME' ? context.home : inherited
  if (value !== undefined) return literal(value)
  return name === 'TMPDIR' ? { ...literal('/tmp'), assumed: true } : undefined
}

/** The state of one shell. A subshell or a branch is a layer over its parent, so making one copies nothing. */
export class Scope {
  /** The shell has certainly exited, so nothing after this point runs. */
  exited = false
  /** Every variable is a list: a scalar has one element. */
  private readonly variables = new Map<string, Word[]>()
  private readonly functions = new Map<string, SyntaxNode>()

  constructor(
    public cwd: string | undefined,
    public env: Environment,
    private readonly parent?: Scope,
  ) {}

  layer(): Scope {
    return new Scope(this.cwd, this.env, this)
  }

  get(name: string): Word[] | undefined {
    return this.variables.get(name) ?? this.parent?.get(name)
  }

  set(name: string, value: Word[]): void {
    this.variables.set(name, value)
  }

  functionNamed(name: string): SyntaxNode | undefined {
    return this.functions.get(name) ?? this.parent?.functionNamed(name)
  }

  define(name: string, body: SyntaxNode): void {
    this.functions.set(name, body)
  }

  /** Takes over from layers of which exactly one ran. What they disagree on becomes unknown. */
  merge(layers: Scope[]): void {
    const branches = layers.filter((layer) => !layer.exited)
    this.exited = !branches.length
    const outcomes = new Map<string, Word[][]>()
    const before = this.env
    for (const branch of branches) {
      for (const [name, body] of branch.functions) this.define(name, body)
      for (const [name, value] of branch.variables) {
        if (!outcomes.get(name)?.push(value)) outcomes.set(name, [value])
      }
      if (branch.env !== before) this.env = branch.env
    }
    for (const [name, values] of outcomes) {
      const earlier = values.length < branches.length ? this.get(name) : undefined
      // A variable that was empty or unset is normally used only on the path that gave it a value.
      const all = earlier?.some((word) => word.text) ? [...values, earlier] : values
      const first = all[0] as Word[]
      const agree = all.every((value) => textsOf(value).join('\0') === textsOf(first).join('\0'))
      const settled = all.length >= branches.length ? first : first.map((word) => ({ ...word, assumed: true }))
      this.set(name, agree ? settled : [unknown(`$${name}`, joinWords(all.flat()).from)])
    }
    const cwd = branches[0]?.cwd
    this.cwd = branches.every((branch) => branch.cwd === cwd) ? cwd : undefined
  }
}
