import type { Run } from '../base/run.ts'

/** Shows a desktop notification. The text travels as an argument, never inside a script. */
export async function notifyDesktop(run: Run, text: string, urgent: boolean): Promise<void> {
  const script = ['on run argv', 'display notification (item 1 of argv) with title "Rostrum"', 'end run']
  const { code, stderr } =
    process.platform === 'darwin'
      ? await run('osascript', [...script.flatMap((line) => ['-e', line]), text])
      : await run('notify-send', [
          '--app-name=Rostrum',
          `--urgency=${urgent ? 'critical' : 'normal'}`,
          '--',
          'Rostrum',
          text,
        ])
  if (code !== 0) throw new Error(`Desktop notifications do not work: ${stderr.trim()}`)
}
