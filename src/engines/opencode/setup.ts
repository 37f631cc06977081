import { existsSync, mkdtempSync, readdirSync, rmdirSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { dirname, join } from 'node:path'
import { RostrumError } from '../../base/errors.ts'
import { readIfThere, writeWhole } from '../../base/files.ts'
import { withTilde } from '../../base/paths.ts'
import { run } from '../../base/run.ts'
import { oneLine } from '../../base/text.ts'
import { which } from '../../base/which.ts'
import type { Check, Setup, Site } from '../engine.ts'
import { skillsIn } from '../skills.ts'
import { PROBE_VARIABLE, withoutSessionVariables } from '../variables.ts'
import {
  configFolder,
  impatientInstalls,
  installFolder,
  isOurs,
  loaderFor,
  type OwnFile,
  pluginIn,
  writePlugin,
} from './files.ts'

/** Where Rostrum has written, so that `disconnect` finds it whatever the variables say by then. */
interface Receipt {
  files: string[]
  skills: string[]
  /** The folders that did not exist before. */
  made: string[]
}

const program = () => which('opencode', join(installFolder(), 'bin'))
const skillsFolder = () => join(configFolder(), 'skills')
const receiptFile = ({ paths }: Site) => join(paths.engines, 'opencode-receipt.json')
const union = (...lists: string[][]) => [...new Set(lists.flat())]
const isForeign = ({ path }: OwnFile) => existsSync(path) && !isOurs(path)
const absent = (folder: string): string[] => (existsSync(folder) ? [] : [folder, ...absent(dirname(folder))])

/** Also names the usual places, in case Rostrum's folder was deleted and the receipt with it. */
function receiptOf(site: Site): Receipt {
  const { files = [], skills = [], made = [] }: Partial<Receipt> = JSON.parse(readIfThere(receiptFile(site)) ?? '{}')
  const usual = [loaderFor(site), ...impatientInstalls()].map(({ path }) => path)
  return { files: union(files, usual), skills: union(skills, [skillsFolder()]), made }
}

function filesToWrite(site: Site): OwnFile[] {
  const loader = loaderFor(site)
  if (isForeign(loader))
    throw new RostrumError(
      'failed',
      `${withTilde(loader.path)} is not Rostrum's, so it was left as it is.`,
      'Rename it and run this again.',
    )
  return [loader, ...impatientInstalls()].filter((file) => !isForeign(file) && readIfThere(file.path) !== file.text)
}

/** Runs a command that loads the plugins and asks no model, in an empty folder so that no project takes part. */
async function reachesDaemon(opencode: string): Promise<boolean> {
  const cwd = mkdtempSync(join(tmpdir(), 'rostrum-'))
  const probe = join(cwd, 'probe')
  try {
    const env = { ...withoutSessionVariables(process.env), PWD: cwd, [PROBE_VARIABLE]: probe }
    await run(opencode, ['debug', 'skill'], { cwd, env, timeoutMs: 60_000 })
    return readIfThere(probe)?.includes('"pid"') ?? false
  } finally {
    rmSync(cwd, { recursive: true, force: true })
  }
}

export const setup: Setup = {
  isPresent: () => program() !== undefined || existsSync(configFolder()),

  plan(site) {
    const skills = skillsIn(skillsFolder()).missing(site)
    return [
      ...filesToWrite(site).map(({ path, purpose }) => `${withTilde(path)}: ${purpose}`),
      ...(skills.length ? [`${withTilde(skillsFolder())}: the skills ${skills.join(', ')}`] : []),
    ]
  },

  async connect(site) {
    const files = filesToWrite(site)
    const isNew = !isOurs(loaderFor(site).path)
    const receipt = receiptOf(site)
    const made = union(receipt.made, ...[skillsFolder(), ...files.map(({ path }) => dirname(path))].map(absent))
    writeWhole(receiptFile(site), JSON.stringify({ ...receipt, made }), 0o600)
    writePlugin(site)
    for (const { path, text } of files) writeWhole(path, text)
    skillsIn(skillsFolder()).install(site)
    const patient = impatientInstalls().filter(
      (file) => isForeign(file) && !readIfThere(file.path)?.includes('fetch-retries'),
    )
    const notes = [
      ...(isNew ? ['Windows that are open now connect when they restart; opencode --continue resumes one.'] : []),
      ...patient.map(({ path }) => `If OpenCode starts slowly offline, add fetch-retries=0 to ${withTilde(path)}.`),
    ]
    return { connected: true, notes }
  },

  refresh(site) {
    if (existsSync(pluginIn(site))) writePlugin(site)
  },

  undoPlan(site) {
    const { files, skills } = receiptOf(site)
    return [
      ...files.filter(isOurs),
      ...skills.flatMap((folder) =>
        skillsIn(folder)
          .installed()
          .map((name) => join(folder, name)),
      ),
    ].map((path) => withTilde(path))
  },

  async disconnect(site) {
    const { files, skills, made } = receiptOf(site)
    for (const path of files.filter(isOurs)) rmSync(path)
    for (const folder of skills) skillsIn(folder).remove()
    for (const folder of made.sort((a, b) => b.length - a.length))
      if (existsSync(folder) && !readdirSync(folder).length) rmdirSync(folder)
    for (const path of [receiptFile(site), dirname(pluginIn(site))]) rmSync(path, { recursive: true, force: true })
  },

  async check(site) {
    const opencode = program()
    const version = opencode ? await run(opencode, ['--version']) : undefined
    const { path, text } = loaderFor(site)
    const installed = readIfThere(path) === text && existsSync(pluginIn(site))
    const checks: Check[] = [
      {
        name: 'program',
        ok: version?.code === 0,
        detail: oneLine(version?.stdout || version?.stderr || 'opencode is not on PATH'),
        mend: 'Put opencode on PATH.',
      },
      {
        name: 'config',
        ok: installed,
        detail: installed ? `${withTilde(path)} loads the plugin` : 'not connected',
        mend: 'Run: rostrum up',
      },
    ]
    if (!opencode || !checks.every(({ ok }) => ok)) return checks
    const ok = await reachesDaemon(opencode)
    const detail = `a new window ${ok ? 'reaches' : 'does not reach'} the daemon through the plugin`
    const mend = 'Check that OPENCODE_PURE is not set, and that this ends with no error: opencode debug skill'
    return [...checks, { name: 'plugin', ok, detail, mend }]
  },
}
