import type { Clash } from './types.ts'

/** Folders in which a leading number is a place in a sequence. Elsewhere it may be a chapter, a ticket or a size. */
const SEQUENCE_FOLDER =
  /(^|[/_.-])(migrations?|migrate|evolutions|drizzle|changesets|db\/changelog|alembic|adrs?|decisions|decision-records|rfcs)([/_.-]|$)/i
const ATTACHMENT = /\.(png|jpe?g|gif|svg|webp|pdf|pyc|log|bak|orig|swp)$/i
const DATE = /^(19|20)\d\d([-_.]?)(0[1-9]|1[0-2])(\2(0[1-9]|[12]\d|3[01]))?(?!\d)/

interface Scheme {
  /** Captures the number, then the name that the files of one step share. */
  pattern: RegExp
  /** Recognisable outside a sequence folder. */
  anywhere?: boolean
  /** May begin like a date, because the time follows. */
  timed?: boolean
}

const SCHEMES: Scheme[] = [
  // Flyway, Refinery: V2_1__name.sql, and its undo U2_1__name.sql
  { pattern: /^[VU](\d+(?:[._]\d+)*)__([^.]*)\.\w+$/, anywhere: true },
  // Diesel: 2024-01-31-120000_name/; Laravel: 2024_01_31_120000_name.php; SeaORM: m20240131_120000_name.rs
  { pattern: /^m?(\d{4}[-_]?\d\d[-_]?\d\d[-_T]\d{6}(?:-\d{4})?)[-_]([^.]+)/, timed: true },
  // golang-migrate, sqlx: 1_name.up.sql
  { pattern: /^(\d+)_([^.]+)\.(?:up|down)\.\w+$/, anywhere: true },
  // Postgrator: 001.do.name.sql
  { pattern: /^(\d+)\.(?:do|undo)\.([^.]+)\.\w+$/, anywhere: true },
  // goose, dbmate, Drizzle: 0001_name.sql, 20240131120000_name.sql
  { pattern: /^(0\d{2,}|\d{14})[-_]([^.]+)\.sql$/, anywhere: true },
  // adr-012-name.md
  { pattern: /^(?:adr|rfc)[-_]?(\d+)[-_]([^.]+)\.\w+$/i, anywhere: true },
  // Django, Rails, Knex, Prisma, Sequelize, TypeORM, adr-tools: 0001_name.py, 20240131120000_name/, 0001-name.md
  { pattern: /^(\d+)[-_]([^.]+)/ },
]

interface Step {
  /** The folder and the number: what only one step may have. */
  slot: string
  number: string
  name: string
}

function stepOf(path: string): Step | undefined {
  if (ATTACHMENT.test(path)) return undefined
  const segments = path.split('/')
  for (const [depth, segment] of segments.entries()) {
    if (!/\d/.test(segment)) continue
    const folder = segments.slice(0, depth).join('/')
    for (const { pattern, anywhere, timed } of SCHEMES) {
      const [, number, name] = pattern.exec(segment) ?? []
      if (!number || name === undefined || !(anywhere || SEQUENCE_FOLDER.test(folder))) continue
      if (!timed && DATE.test(segment)) break
      const value = number
        .replace(/[-_T]/g, '.')
        .replace(/(?<!\d)0+(?=\d)/g, '')
        .replace(/(\.0)+$/, '')
      return { slot: `${folder}/${value}`, number, name: name.replace(/[-_](up|down|rollback)$/, '') }
    }
  }
  return undefined
}

/** The sequence steps among the files that one side added, by path. */
export function stepsIn(added: string[]): Map<string, Step> {
  return new Map(
    added.flatMap((path) => {
      const step = stepOf(path)
      return step ? [[path, step] as const] : []
    }),
  )
}

/** The numbers that the two sides gave to different steps in one folder. */
export function sequenceClashes(a: Map<string, Step>, b: Map<string, Step>): Clash[] {
  const slots = new Map<string, { number: string; paths: Set<string> }>()
  for (const [ourPath, ours] of a) {
    for (const [theirPath, theirs] of b) {
      if (ours.slot !== theirs.slot || b.has(ourPath) || a.has(theirPath)) continue
      // The same name under two spellings of the number is still two steps.
      if (ours.name === theirs.name && ours.number === theirs.number) continue
      const slot = slots.get(ours.slot) ?? { number: ours.number, paths: new Set() }
      slots.set(ours.slot, slot)
      slot.paths.add(ourPath).add(theirPath)
    }
  }
  return [...slots.values()].map(({ number, paths }) => ({
    paths: [...paths],
    what: `both add number ${number}`,
    hunks: [],
  }))
}
