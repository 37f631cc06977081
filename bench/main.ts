import { cpus } from 'node:os'
import { run as classifiers } from './classifiers.ts'
import { run as cli } from './cli.ts'
import { run as collisions } from './collisions.ts'
import { run as scan } from './collisions-scan.ts'
import { run as desk } from './desk.ts'
import { run as engines } from './engines.ts'

const PARTS = { engines, desk, cli, classifiers, collisions, scan }
const chosen = process.argv.slice(2)

console.log(`Node ${process.version}, ${cpus().length} × ${cpus()[0].model}`)
for (const [name, run] of Object.entries(PARTS)) {
  if (chosen.length && !chosen.includes(name)) continue
  console.log(`\n### ${name}\n\n| Measure | Rostrum | Beside | Target |\n|---|---|---|---|`)
  for (const { measure, value, unit, baseline = '', target = '' } of await run(chosen))
    console.log(`| ${measure} | ${Number(value.toPrecision(3))} ${unit} | ${baseline} | ${target} |`)
}
process.exit()
