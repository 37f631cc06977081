import { createRequire } from 'node:module'
import { which } from '../../src/base/which.ts'
import { TOOLS } from './world.ts'

export const tool = (name) => createRequire(`${TOOLS}/`)(name)

export const launchBrowser = () =>
  tool('playwright-core').chromium.launch({
    executablePath: which('chromium') ?? which('chromium-browser'),
    args: ['--disable-gpu', '--disable-quic', '--disable-background-networking', '--disable-component-update'],
  })
