export type ActionKind =
  | 'merge'
  | 'push-default'
  | 'force-push'
  | 'tag-push'
  | 'delete'
  | 'publish'
  | 'release'
  | 'deploy'
  | 'kill'
  | 'shared-state'
  | 'message'
  | 'custom'
  /** Reads the owner token, writes Rostrum's state, removes its hooks, or hides the session from its CLI. */
  | 'rostrum'

/** One thing that a tool call would do and that the gate holds. */
export interface Action {
  kind: ActionKind
  /** In plain words: "push feature/x to origin/main". */
  summary: string
  /** What is acted on, the same whatever the route or spelling: "origin/main", "acme/shop#214". */
  target: string
  /** The escalating flags, sorted and in their long spelling. */
  flags: string[]
  /** Where it runs, when that is known. */
  dir: string | undefined
  /** Held on its visible words only, or its target has unknown parts. */
  unresolved: boolean
  /** An earlier part of the same line moves the commit that this would act on. */
  afterCommit: boolean
  /** A script moves the commit and then does this. It cannot be split, so it is approved whole. */
  scripted?: boolean
  /** An earlier part of the line writes to the tree that this ships. */
  afterWrites?: boolean
  why: string
  push?: PushDetail
  merge?: MergeDetail
  kill?: KillDetail
  paths?: string[]
}

export interface PushDetail {
  remote: string
  /** The local revision, after any branch switch earlier on the line. Undefined for a delete, or when unknown. */
  source: string | undefined
  /** The full destination ref. */
  ref: string
  /** Forced with a lease, and by nothing stronger. */
  lease: boolean
  protected: boolean
}

export interface MergeDetail {
  host: 'github' | 'gitlab'
  /** Set only when the call itself names the repository. */
  repo?: string
  number?: string
  /** The commit that the call pins the merge to. */
  head?: string
  /** The same merge as one pinned, safely quoted command. */
  pinned(repo: string, number: string, head: string): string
}

export interface KillDetail {
  pids: number[]
  pattern?: string
  /** The pattern is matched against whole command lines, not only names. */
  fullCommand?: boolean
}

export interface GateRules {
  /** Command patterns as an owner types them: "make deploy*", "kubectl * --context kind-*", "mcp:slack/*". */
  hold: string[]
  allow: string[]
  protectedBranches: string[]
  sharedPaths: string[]
}

export interface GateContext {
  cwd: string
  home: string
  rostrumHome: string
  /** The few variables of the session that are known. */
  env: Record<string, string | undefined>
  /** A function gives the rules of the repository that holds `dir`. */
  rules: GateRules | ((dir: string) => GateRules)
  /** 'other' is a process of another session. */
  ownerOfPid(pid: number): 'self' | 'other' | 'nobody'
}
