/** One argument, as the program would receive it. */
export interface Word {
  /** The value. A part that could not be resolved stands as its source text, such as `$BRANCH`. */
  text: string
  known: boolean
  /** The resolved text before the first unknown part; all of `text` when the word is known. */
  head: string
  /** A file pattern, left unexpanded. What `find` prints is the pattern ROOT, `**`, NAME. */
  glob: boolean
  /** A likely value, not a certain one: the default in `${X:-default}`, or a stand-in for what `mktemp` prints. */
  assumed: boolean
  /** The commands whose output went into the word. */
  from: readonly Invocation[]
}

export interface Redirect {
  mode: 'read' | 'write' | 'append'
  target: Word
}

export type Stdin =
  | { kind: 'text'; text: Word }
  | { kind: 'file'; path: string | undefined }
  | { kind: 'pipe'; from: readonly Invocation[] }

/** What the line did to the environment. A name that maps to undefined was unset. */
export interface Environment {
  changes: ReadonlyMap<string, Word | undefined>
  /** Nothing was inherited, as under `env -i` or `sudo`. */
  cleared: boolean
}

/** Another machine or a container. Paths and pids there are not this machine's. */
export interface Elsewhere {
  kind: 'host' | 'container'
  name: string
}

/** One program that a command line would run. */
export interface Invocation {
  /** The program's name without its folder; '' for a bare redirect. */
  program: string
  /** The program as it was written. */
  name: Word
  args: Word[]
  cwd: string | undefined
  env: Environment
  redirects: Redirect[]
  stdin: Stdin | undefined
  /** It may run many times: in a loop, or under `xargs`, `find` or `watch`. */
  inLoop: boolean
  elsewhere: Elsewhere | undefined
  /** The wrapper, shell or script runner that starts it. */
  parent: Invocation | undefined
  /**
   * Set when what it starts follows it in the list: a `command` among its arguments (`sudo`, `xargs`, a git alias),
   * shell `text` (`bash -c`), or a `script` read from a file (a shell script, package.json, a Makefile).
   */
  opens?: 'command' | 'text' | 'script'
  /** Only the visible words of text that could not be parsed, or that lies past the bounds on expansion. */
  unparsed?: true
  /** A file that it is given: what the line writes there, or else what is on disk. */
  readFile(path: string | undefined): string | undefined
}

export interface ShellContext {
  cwd: string
  home: string
  env: Record<string, string | undefined>
}

/** Something that a program starts, and how its surroundings differ from the program's own. */
export type Launch = ({ argv: Word[] } | { source: string; zero?: Word; params?: Word[] }) & {
  /** null: somewhere unknown. */
  cwd?: string | null
  env?: [name: string, value: Word | undefined][]
  clearsEnv?: boolean
  elsewhere?: Elsewhere
  repeats?: boolean
  /** The program used up its standard input, so what it starts does not see it. */
  drainsStdin?: boolean
}

export interface Opening {
  opens: NonNullable<Invocation['opens']>
  launches: Launch[]
}

/** What a program could see when it starts, the earlier parts of the line included. */
export interface Surroundings {
  context: ShellContext
  /**
   * Charges work that the line's own length does not pay for. Once this is false, loops are read once, each function
   * once more, variables are unknown and no file is read.
   */
  afford(cost: number): boolean
  /** A file's text: what the line wrote there, or else what is on disk. */
  readFile(path: string | undefined): string | undefined
  /** Standard input. Files on disk are read only for `asCode`, so that their secrets stay out of words. */
  readStdin(invocation: Pick<Invocation, 'stdin'>, asCode?: boolean): Word | undefined
  /** The git and gh aliases that the line has defined so far. */
  aliases: Map<string, string>
}

/** Tells what a program starts; undefined when it starts nothing that can be seen. */
export type Opener = (invocation: Invocation, around: Surroundings) => Opening | undefined
