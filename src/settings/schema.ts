import * as z from 'zod'

/** People write one value where a list is due, and leave keys empty. */
const list = z.preprocess(
  (value) => (value == null ? [] : [value].flat().map((item) => (typeof item === 'number' ? String(item) : item))),
  z.array(z.string('expected text')),
)

/** `Gate:`, `shared-paths:` and `Shared Paths:` are the same keys as `gate:` and `shared_paths:`. */
export const keyName = (key: string): string =>
  key
    .trim()
    .toLowerCase()
    .replace(/[\s-]+/g, '_')

const isMap = (value: unknown): value is Record<string, unknown> =>
  typeof value === 'object' && value !== null && !Array.isArray(value)

const renamed = (value: unknown, rename: (key: string) => string) =>
  isMap(value) ? Object.fromEntries(Object.entries(value).map(([key, item]) => [rename(key), item])) : (value ?? {})

const section = <Shape extends z.ZodType>(shape: Shape) => z.preprocess((value) => renamed(value, keyName), shape)

const slug = (text: string) => text.trim().toLowerCase()

const flag = (fallback: boolean) =>
  z.preprocess((value) => String(value ?? fallback), z.stringbool('expected true or false'))

const folders = list.pipe(z.array(z.string().regex(/^(\/|~|\$HOME)/, 'expected a path that starts with / or ~')))

const company = z.preprocess(
  (value) => (isMap(value) ? value : { paths: value }),
  section(z.strictObject({ paths: folders })),
)

const gateRules = { hold: list, allow: list, protected_branches: list }

export const settingsSchema = section(
  z.looseObject({
    company: z.preprocess(
      (value) => (typeof value === 'number' ? String(value) : (value ?? '')),
      z.string().transform(slug),
    ),
    companies: z.preprocess((value) => renamed(value, slug), z.record(z.string(), company)),
    notifications: flag(true),
    shared_paths: list,
    gate: section(
      z.strictObject({
        ...gateRules,
        repositories: z.preprocess((value) => value ?? {}, z.record(z.string(), section(z.strictObject(gateRules)))),
      }),
    ),
  }),
)

export type Settings = z.output<typeof settingsSchema>
