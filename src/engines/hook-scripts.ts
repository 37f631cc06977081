import type { Paths } from '../base/paths.ts'
import { variableHeader } from '../base/protocol.ts'
import { shellWord } from '../base/text.ts'
import { BELL } from '../sessions/mailbox.ts'
import { PROBE_VARIABLE, REQUEST_VARIABLE, VARIABLES } from './variables.ts'

/** Whatever happens, a hook script exits 0: some engines read a failing hook as a refusal of the tool. */
function preamble(paths: Paths, engine: string): string {
  const headers = [...(VARIABLES[engine]?.hook ?? []), REQUEST_VARIABLE].map(
    (name) => `-H "${variableHeader(name)}: $${name}"`,
  )
  return `#!/bin/sh
[ -e ${shellWord(paths.off)} ] && exit 0
export ROSTRUM_HOME=${shellWord(paths.home)}
payload=$(cat)
post() {
  printf %s "$payload" | curl -q -s --noproxy '*' --unix-socket ${shellWord(paths.socket)} -m "$2" -w '%{http_code}' \\
    -H Expect: ${headers.join(' ')} \\
    --data-binary @- "http://rostrum/$1" 2>/dev/null
}
alone() { printf %s "$payload" | ${shellWord(paths.launcher)} hook ${engine} "$@" 2>/dev/null; }
[ -n "$${PROBE_VARIABLE}" ] && { post ping 2 >"$${PROBE_VARIABLE}"; exit 0; }`
}

/** Posts the payload to the daemon. With the argument `dialog`, it waits for the owner's answer. */
export const hookScript = (paths: Paths, engine: string): string => `${preamble(paths, engine)}
seconds=2
[ "$1" = dialog ] && seconds=600 && export ${REQUEST_VARIABLE}="$$-$(date +%s)"
reply=$(post hook/${engine} $seconds)
case $?:$seconds:$reply in
  0:*200) printf %s "\${reply%200}" ;;
  28:2:*) alone --timed-out ;;
  *) alone ;;
esac
exit 0
`

/** Waits until the idle session has mail, then exits 2, which has the engine start a turn. The turn's hook brings it. */
export const bellScript = (paths: Paths, engine: string): string => `${preamble(paths, engine)}
while [ -x ${shellWord(paths.launcher)} ] && [ ! -e ${shellWord(paths.off)} ] && kill -0 $PPID 2>/dev/null; do
  case $(post wait/${engine} 600) in
    *'"ring"'*) echo ${shellWord(BELL)} >&2; exit 2 ;;
    *'"retire"'*) exit 0 ;;
    *202) ;;
    *) (payload={}; alone); sleep 1 ;;
  esac
done
exit 0
`
