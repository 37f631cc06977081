import { spawn } from 'node:child_process'
import { which } from '../base/which.ts'
import type { Client } from './client.ts'

/** Opens the web desk. Returns false where there is no browser to open. */
export async function openDesk(client: Client): Promise<boolean> {
  const mac = process.platform === 'darwin'
  const opener = which(mac ? 'open' : 'xdg-open')
  if (!opener || !(mac || process.env.DISPLAY || process.env.WAYLAND_DISPLAY || process.env.BROWSER)) return false
  spawn(opener, [await client.call('ticket', {})], { detached: true, stdio: 'ignore' }).unref()
  return true
}
