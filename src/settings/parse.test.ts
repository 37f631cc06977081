import { expect, test } from 'vitest'
import { parseSettings } from './parse.ts'

const CLEAN =
  'company: home\ncompanies:\n  acme:\n    paths: [~/acme]\nnotifications: false\nshared_paths: [/etc/hosts]\n'

test.for([
  `\ufeff${CLEAN.replaceAll('\n', '\r\n')}`,
  'Company: Home\nCOMPANIES:\n  Acme:\n    Paths: ~/acme\nNotifications: Off\nShared-Paths: /etc/hosts\ngate:\n',
  '---\n# mine\ncompany: " home "\ncompanies: {acme: ~/acme}\nnotifications: no\nshared paths:\n- /etc/hosts\n',
])('%j means the same as a clean file', (text) => expect(parseSettings(text)).toEqual(parseSettings(CLEAN)))

test.for([
  ['company: a\ncompanies: [', 'line 2'],
  [
    'companies:\n  acme:\n    paths: code/acme',
    'line 3: companies.acme.paths.0: expected a path that starts with / or ~',
  ],
  ['gate:\n  hold: a\n  holds: b', 'line 3: gate.holds: there is no such key'],
  ['company: a\ncompnies: {}', 'line 2: there is no key compnies; did you mean companies?'],
  ['just words', 'expected "key: value" lines'],
])('%j is refused with its line', ([text, why]) => expect(() => parseSettings(text)).toThrow(why))
