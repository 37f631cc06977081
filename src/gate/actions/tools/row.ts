/**
 * One held use of a tool. A bare string is a row with only `run`.
 *
 * `when` and `unless` are tested against the arguments with a space on both sides of each, `--name=value` as two
 * of them, and a no-break space for white space inside one, so that quoted text never looks like an option.
 */
export interface Row {
  /** The program and its subcommands. `|` separates spellings, `*` is any text, and `**` any number of operands. */
  run: string
  when?: RegExp
  unless?: RegExp
  /** Held only on another machine: one that the arguments name, or one reached by ssh. `when` sees its input too. */
  remote?: true
}

export type Rows = (Row | string)[]
