import { isInside } from '../base/paths.ts'
import { count } from '../base/text.ts'
import type { Session } from '../sessions/registry.ts'
import type { Log } from '../store/log.ts'
import type { FileClaims } from './claims.ts'
import type { Findings } from './examine.ts'
import type { Scanner } from './scan/index.ts'
import { pathList } from './wording.ts'

const DESTROYS = ['edit', 'remove', 'discard', 'remove-worktree']

/** Saves the dirty files that a call is about to discard or overwrite. Returns what its session should know. */
export const createRescue =
  ({ log, scanner, fileClaims }: { log: Log; scanner: Scanner; fileClaims: FileClaims }) =>
  async (session: Session, { examined }: Findings): Promise<string[]> => {
    const byRoot = new Map<string, Set<string>>()
    for (const { intent, files } of examined) {
      const root = intent.verb === 'remove-worktree' ? intent.path : intent.root
      if (!root || !DESTROYS.includes(intent.verb)) continue
      for (const file of files) if (isInside(file, root)) byRoot.set(root, (byRoot.get(root) ?? new Set()).add(file))
    }

    function isOwn(file: string): boolean {
      const claims = fileClaims.on(file)
      return (
        claims.length > 0 &&
        claims.every((claim) => claim.session === session.key && (claim.call === null ? claim.sure : claim.was))
      )
    }

    const notes: string[] = []
    for (const [root, files] of byRoot) {
      const own = new Set([...files].filter(isOwn))
      const foreign = [...files].filter((file) => !own.has(file))
      // Its own are saved too, apart and without a word: the owner may have had a hand in one of them.
      if (own.size) await scanner.save(root, [...own])
      if (!foreign.length) continue
      const id = await scanner.save(root, foreign)
      const saved = `${count(foreign.length, 'uncommitted file')} (${pathList(foreign.map((path) => ({ path, root })))})`
      log.append('collision.saved', `Saved ${saved} before a call of ${session.name}: rostrum restore ${id}`, session)
      notes.push(`Saved first, as they may not be yours: ${saved}. To bring them back: rostrum restore ${id}`)
    }
    return notes
  }
