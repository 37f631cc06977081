import type { Rows } from './row.ts'

const USER_SCOPE = / (-s|--scope) user | (-g|--global) /
const PROJECT_SCOPE = / (-s|--scope) (project|local|workspace) /

/** Commands that rewrite an engine's user settings or the global git settings. */
export const SETTINGS_CHANGES: Rows = [
  { run: 'claude|gemini|grok mcp|config add|add-json|remove|rm|set', when: USER_SCOPE },
  {
    run: 'claude|grok|codex plugin|plugins install|i|add|uninstall|remove|rm|enable|disable|update',
    unless: PROJECT_SCOPE,
  },
  { run: 'claude plugin|plugins marketplace add|remove|rm', unless: PROJECT_SCOPE },
  { run: 'gemini extensions|hooks install|uninstall|enable|disable|link', unless: PROJECT_SCOPE },
  'codex mcp|features add|remove|enable|disable',
  'gh auth setup-git',
]

/** Commands that stop processes which they find by port or wholesale. */
export const KILLS: Rows = [
  { run: 'fuser', when: / -[a-zA-Z]*k| --kill / },
  'kill-port|fkill|killport|killall5',
  'tmux kill-server',
  'pm2 kill',
  'pm2 stop|delete|restart all',
  { run: 'taskkill|taskkill.exe', when: / \/im /i },
]
