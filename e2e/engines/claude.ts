import { join } from 'node:path'
import { bash, call, picker } from '../harness/model.ts'
import { MANUAL } from '../harness/world.ts'

export const driver = {
  engine: 'claude',
  prepare() {},
  configFiles: ({ home }) => [join(home, '.claude/settings.json')],
  launch: (world, { asks, cwd }) =>
    world.claude({ cwd, args: asks ? MANUAL : [...MANUAL, '--allowedTools', 'Bash', 'Write', 'Read'] }),
  shell: bash,
  guarded: bash,
  write: (file_path, content) => call('Write', { file_path, content }),
  question: (question, labels) => call('AskUserQuestion', { questions: [picker(question, labels)] }),
  report: (text) => bash(`rostrum link report --state done --text '${text}'`),
}
