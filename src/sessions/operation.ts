import * as z from 'zod'
import type { Session } from './registry.ts'

/** An agent sees its own company and nothing else. The owner holds the token and sees everything. */
export type Caller = { role: 'owner'; session?: undefined } | { role: 'agent'; session: Session }

/**
 * Who may call an operation. An agent that calls an `owner` operation is refused, unless the operation has a `request`:
 * then its call becomes a card, and runs if the owner allows it.
 */
type Who = 'owner' | 'agent' | 'anyone'

export interface Context<W extends Who = Who> {
  caller: W extends 'anyone' ? Caller : Extract<Caller, { role: W }>
  /** Aborts when the caller hangs up. */
  signal: AbortSignal
}

type ToolOffer = { name: string; description: string }

export interface Operation<Input extends z.ZodType = z.ZodType, Output = unknown> {
  who: Who
  input: Input
  /** What an agent is asking for, as the end of "NAME asks to …". */
  request?(input: z.output<Input>): string
  /** Offers it to agents as an MCP tool. */
  tool?: ToolOffer
  /** Runs in one transaction, up to its first `await`. */
  run(input: z.output<Input>, context: Context): Output
}

/** The one declaration from which an operation's HTTP route and its typed clients come. */
export const operation = <W extends Who, Input extends z.ZodType, Output>(declared: {
  who: W
  input: Input
  request?(input: z.output<Input>): string
  tool?: ToolOffer
  run(input: z.output<Input>, context: Context<W>): Output
}) => declared as unknown as Operation<Input, Output>

export const sees = (caller: Caller, { company }: { company: string }): boolean =>
  caller.role === 'owner' || caller.session.company === company

/** Text of at most `limit` characters. */
export const textUpTo = (limit: number) =>
  z
    .string()
    .max(limit, `is over the limit of ${limit.toLocaleString('en')} characters; put it in a file and give the path`)

/** The same, and not blank. */
export const wordsUpTo = (limit: number) => textUpTo(limit).regex(/\S/, 'is empty')
