import * as z from 'zod'

const SECONDS = { s: 1, m: 60, h: 3600, d: 86_400 }
const PART = /(\d+(?:\.\d+)?)\s*(s(?:ec(?:ond)?s?)?|m(?:in(?:ute)?s?)?|h(?:(?:ou)?rs?)?|d(?:ays?)?)\s*/gi

/** `90s`, `5m`, `1h30m` or `2 days`, in seconds. A bare number could be any of them, so it is refused. */
export const duration = z
  .string()
  .refine(
    (text) => /[1-9]/.test(text) && text.trim().replace(PART, '') === '',
    'must be a span with its unit, such as 45m, 2h or 1d',
  )
  .transform((text) =>
    [...text.matchAll(PART)].reduce(
      (sum, [, amount, unit = '']) => sum + Number(amount) * SECONDS[unit[0]?.toLowerCase() as keyof typeof SECONDS],
      0,
    ),
  )
