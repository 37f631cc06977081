import { homedir } from 'node:os'
import { join, resolve } from 'node:path'

export const configFolder = (): string => resolve(process.env.CODEX_HOME || join(homedir(), '.codex'))
export const configFile = () => join(configFolder(), 'config.toml')
export const hooksFile = () => join(configFolder(), 'hooks.json')
/** A link to the socket of Codex's shared app-server. */
export const controlSocket = () => join(configFolder(), 'app-server-control/app-server-control.sock')
