import { resolve } from 'node:path'
import { parseOptions } from './options.ts'
import type { Launch, Opener } from './types.ts'
import { literal, pathOf, splitAssignment } from './word.ts'

const MOST_TARGETS = 200
const MOST_REFERENCES = 2000

interface Rule {
  needs: string[]
  recipe: string[]
}

/** Plain rules and variables. Both sides of a conditional are read; includes and pattern rules are not. */
function parseMakefile(text: string): { rules: Map<string, Rule>; variables: Map<string, string> } {
  const rules = new Map<string, Rule>()
  const variables = new Map([['MAKE', 'make']])
  let current: Rule[] = []
  for (const line of text.replaceAll('\\\n', ' ').split('\n')) {
    if (line.startsWith('\t')) {
      for (const rule of current) rule.recipe.push(line.replace(/^[\s@+-]+/, ''))
      continue
    }
    const [, name, operator, value = ''] = /^(?:export )?([\w.]+) *([:?+]*)=\s*([^#]*)/.exec(line) ?? []
    const [, targets, needs = '', inline] = /^([^\s:#=][^:#=]*)::?([^;#]*)(?:;(.*))?/.exec(line) ?? []
    if (name) {
      variables.set(name, (operator === '+' ? `${variables.get(name) ?? ''} ${value}` : value).trim())
    } else if (targets) {
      current = (targets.match(/\S+/g) ?? []).slice(0, MOST_TARGETS).map((target) => {
        const rule = rules.get(target) ?? { needs: [], recipe: [] }
        rule.needs.push(needs)
        if (inline) rule.recipe.push(inline)
        rules.set(target, rule)
        return rule
      })
    }
  }
  return { rules, variables }
}

export const openMake: Opener = (invocation, around) => {
  const options = parseOptions(invocation.args, '-C -f -I -o -W --directory --file --makefile')
  if (options.has('-n', '-q', '--dry-run', '--just-print', '--help', '--version'))
    return { opens: 'script', launches: [] }
  const cwd = pathOf(options.value('-C', '--directory') ?? literal('.'), invocation.cwd)
  if (cwd === undefined || invocation.elsewhere) return undefined
  const named = options.value('-f', '--file', '--makefile')?.text
  let text: string | undefined
  for (const name of named ? [named] : ['GNUmakefile', 'makefile', 'Makefile'])
    text ??= around.readFile(resolve(cwd, name))
  if (text === undefined) return undefined

  const { rules, variables } = parseMakefile(text)
  variables.set('CURDIR', cwd)
  const goals: string[] = []
  for (const operand of options.operands) {
    const assignment = splitAssignment(operand)
    if (assignment) variables.set(assignment[0], assignment[1].text)
    else if (!/^\d+$/.test(operand.text)) goals.push(operand.text)
  }
  if (!goals.length)
    goals.push(variables.get('.DEFAULT_GOAL') ?? [...rules.keys()].find((name) => /^\w/.test(name)) ?? '')
  if (!goals.some((goal) => rules.has(goal))) return undefined

  let references = 0
  const expand = (source: string, target: string): string =>
    source.replace(/\$(?:([$@])|[({](\w+)[)}]|\(shell )/g, (_, sign?: string, name?: string) => {
      if (sign) return sign === '$' ? '$' : target
      if (!name) return '$('
      const value = ++references < MOST_REFERENCES ? variables.get(name) : undefined
      return value === undefined || value.length > 4096 ? `\${${name}}` : expand(value, target)
    })
  const launches: Launch[] = []
  const made = new Set<string>()
  const make = (target: string): void => {
    const rule = rules.get(target)
    if (!rule || made.has(target) || made.size > MOST_TARGETS) return
    made.add(target)
    for (const need of expand(rule.needs.join(' '), target).split(/\s+/)) make(need)
    for (const line of rule.recipe) launches.push({ source: expand(line, target), cwd })
  }
  goals.forEach(make)
  return { opens: 'script', launches }
}
