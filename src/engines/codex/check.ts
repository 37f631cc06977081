import { mkdtempSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { messageOf } from '../../base/errors.ts'
import { readIfThere } from '../../base/files.ts'
import { withTilde } from '../../base/paths.ts'
import { run } from '../../base/run.ts'
import { count, oneLine } from '../../base/text.ts'
import { which } from '../../base/which.ts'
import type { Check, Site } from '../engine.ts'
import { record } from '../lenient.ts'
import { PROBE_VARIABLE } from '../variables.ts'
import { type AppServer, joinShared, withAppServer } from './app-server.ts'
import { configFolder } from './folder.ts'
import { areTrusted, commandFor, listOurHooks } from './hooks.ts'

async function version(): Promise<string> {
  const program = which('codex')
  if (!program) throw new Error('codex is not on PATH')
  const { code, stdout, stderr } = await run(program, ['--version'], { cwd: '/' })
  if (code !== 0) throw new Error(oneLine(stderr))
  return oneLine(stdout)
}

/** Codex runs no hook without a model's turn, so the command is run here as it would run it. */
async function hooks(server: AppServer, site: Site): Promise<string> {
  if (!areTrusted(await listOurHooks(server, site)))
    throw new Error('Codex does not trust them, or has them switched off')
  const folder = mkdtempSync(join(tmpdir(), 'rostrum-'))
  const probe = join(folder, 'probe')
  try {
    await run(process.env.SHELL || 'sh', ['-c', commandFor(site)], { env: { ...process.env, [PROBE_VARIABLE]: probe } })
    if (!readIfThere(probe)?.includes('"pid"')) throw new Error('their command does not reach the daemon')
    return 'Codex trusts them, and their command reaches the daemon'
  } finally {
    rmSync(folder, { recursive: true, force: true })
  }
}

async function tools(server: AppServer): Promise<string> {
  const { data } = await server.call('mcpServerStatus/list', { serverName: 'rostrum', detail: 'toolsAndAuthOnly' })
  const ours = [data]
    .flat()
    .map((entry) => record.parse(entry))
    .find(({ name }) => name === 'rostrum')
  const names = Object.keys(record.parse(ours?.tools))
  if (!names.length) throw new Error('Codex gets no tools from rostrum mcp')
  return `Codex gets ${names.sort().join(', ')} from rostrum mcp`
}

async function shared(): Promise<string> {
  const server = await joinShared()
  if (!server) return 'not running; the next Codex window starts it'
  const { data } = await server.call('thread/loaded/list', {}).finally(server.close)
  return `answers, with ${count([data].flat().length, 'thread')} loaded`
}

/** `plan` lists what connecting would still change. */
export async function checkLinks(site: Site, plan: () => string[]): Promise<Check[]> {
  const checks: Check[] = []
  async function passes(name: string, mend: string, attempt: () => Promise<string>): Promise<boolean> {
    const found = await attempt().then(
      (detail) => ({ ok: true, detail }),
      (error) => ({ ok: false, detail: messageOf(error) }),
    )
    checks.push({ name, mend, ...found })
    return found.ok
  }

  await passes('program', 'Put codex on PATH.', version)
  await passes('app-server', 'Run: codex app-server daemon restart', shared)
  const connected = await passes('config', 'Run: rostrum up', async () => {
    if (plan().length) throw new Error('not connected')
    return `${withTilde(configFolder())} has the hooks, the MCP server and the skills`
  })
  if (!connected) return checks
  const mend = 'Review them in Codex with /hooks, and check that curl is on PATH.'
  await passes('hooks', mend, () => withAppServer((server) => hooks(server, site)))
  await passes('tools', 'Check mcp_servers.rostrum in config.toml, or take it out and run: rostrum up', () =>
    withAppServer(tools),
  )
  return checks
}
