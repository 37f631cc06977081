import type { Paths } from '../../base/paths.ts'
import { shellWord } from '../../base/text.ts'
import type { SessionFacts } from '../../sessions/events.ts'
import type { Variable } from '../engine.ts'
import { hookScript } from '../hook-scripts.ts'
import { notesIn } from './processes.ts'

/** The window of a session that an editor runs, perhaps beside others in the same process. */
export const EDITOR = 'an editor'

/**
 * Gemini CLI names neither its window nor whether it is headless, so the script asks `ps` about its parent. That is too
 * slow for a tool call, so the answer is kept for as long as the session's id stays the same.
 */
export const script = (paths: Paths): string => `#!/bin/sh
[ -e ${shellWord(paths.off)} ] && exit 0
export ROSTRUM_HOOK_PARENT=$PPID ROSTRUM_TERMINAL= ROSTRUM_TMUX_PANE=\${TMUX_PANE#%}
note=${shellWord(notesIn(paths))}/$PPID.terminal noted=
[ -r "$note" ] && read -r noted ROSTRUM_TERMINAL <"$note"
if [ "$noted" != "$GEMINI_SESSION_ID" ]; then
  set -f
  set -- $(ps -ww -o tty=,args= -p $PPID)
  ROSTRUM_TERMINAL=$1
  for word; do
    case $word in
      -i | --prompt-interactive*) break ;;
      --acp | --experimental-acp) ROSTRUM_TERMINAL=editor; break ;;
      -p | --prompt | --prompt=*) ROSTRUM_TERMINAL=none ;;
    esac
  done
  [ "$ROSTRUM_TERMINAL" != editor ] && [ -e /proc/$PPID/fd/1 ] && [ ! -c /proc/$PPID/fd/1 -o ! -c /proc/$PPID/fd/0 ] &&
    ROSTRUM_TERMINAL=none
  set --
  [ -d "\${note%/*}" ] || mkdir "\${note%/*}"
  echo "$GEMINI_SESSION_ID $ROSTRUM_TERMINAL" >"$note"
fi
${hookScript(paths, 'gemini').replace(/^#!.*\n/, '')}`

/** What the script found out. Without `ps` there is no terminal, and the session counts as attended. */
export function windowIn(variable: Variable): Pick<SessionFacts, 'window' | 'attended'> {
  const terminal = variable('ROSTRUM_TERMINAL')?.replace('%2F', '/')
  const pane = variable('ROSTRUM_TMUX_PANE')
  if (terminal && /^(none|\?|%3F)/.test(terminal)) return { attended: false }
  if (terminal === 'editor') return { attended: true, window: EDITOR }
  const window = pane && /^\d+$/.test(pane) ? `tmux %${pane}` : terminal && `terminal ${terminal}`
  return { attended: terminal ? true : undefined, window }
}
