import * as z from 'zod'

/** A field that a newer engine has reshaped reads as absent, so that the rest of the event still counts. */
export const maybe = <Shape extends z.ZodType>(shape: Shape) => shape.optional().catch(undefined)
export const text = maybe(z.string())
export const absolutePath = maybe(z.string().startsWith('/').max(4096))
export const sessionId = z.string().min(1).max(200)
/** An object of any shape, which is not copied however large it is. */
export const record = z
  .custom<Record<string, unknown>>((value) => typeof value === 'object' && value !== null)
  .catch({})

/** The first of these fields that holds text. */
export const textAt = (input: Record<string, unknown>, ...keys: string[]) =>
  keys.map((key) => input[key]).find((value) => typeof value === 'string')
