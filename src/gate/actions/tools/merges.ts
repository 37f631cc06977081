import type { Rows } from './row.ts'

/** Merges that cannot be pinned to a commit. Those of gh and glab have a classifier of their own. */
export const OTHER_MERGES: Rows = [
  'hub|tea pr|pulls merge',
  'gt merge',
  // A comment that tells a bot to merge.
  {
    run: 'gh pr comment',
    when: / (@dependabot\s(squash\sand\s)?merge|bors\s(r\+|merge)|@mergify(io)?\squeue|\/merge) /,
  },
  'aws codecommit merge-pull-request-*',
  { run: 'az repos pr update|create', when: / --status completed | --auto-complete (?!false )/ },
]
