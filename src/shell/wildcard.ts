/** Matches `*` (any text) and `?` (one character). A regular expression could backtrack without bound here. */
export function matchesWildcard(pattern: string, text: string): boolean {
  let at = 0
  let star = -1
  let resume = 0
  for (let index = 0; index < text.length; ) {
    if (pattern[at] === '*') {
      star = at++
      resume = index
    } else if (pattern[at] === '?' || pattern[at] === text[index]) {
      at++
      index++
    } else if (star < 0) {
      return false
    } else {
      at = star + 1
      index = ++resume
    }
  }
  while (pattern[at] === '*') at++
  return at === pattern.length
}

/** Whether a shell pattern could match one file name. A bracket expression counts as any character. */
export const couldMatchName = (pattern: string, name: string): boolean =>
  (!name.startsWith('.') || pattern.startsWith('.')) && matchesWildcard(pattern.replace(/\[[^\]]{1,64}\]/g, '?'), name)
