import { EMULATED } from './deploys.ts'
import type { Rows } from './row.ts'

const DESTRUCTIVE_SQL = /\b(drop\s+(database|schema|table|keyspace)|truncate\s+\w|delete\s+from)/i

export const DELETES: Rows = [
  // Hosted repositories
  'gh|glab repo|release|issue|secret|variable|gist|project delete|delete-asset|remove',
  'gh|glab repo archive',
  { run: 'gh pr close', when: / (-d|--delete-branch) / },
  // Registries
  'npm|pnpm|yarn|vsce unpublish',
  { run: 'cargo|gem yank', unless: / --undo / },
  'dotnet nuget delete',
  'nuget|crane|skopeo delete',
  'pod trunk delete',
  // Cloud data
  { run: 'aws s3 rm|rb', unless: EMULATED },
  { run: 'aws s3 sync', when: / --delete /, unless: new RegExp(`${EMULATED.source}|sync s3:\\S+ (?!s3:)[^-]`) },
  { run: 'aws * delete-*|batch-delete-*|terminate-*|deregister-*|purge-*|schedule-key-deletion', unless: EMULATED },
  { run: 'gcloud ** delete|rm|destroy', unless: /^ (config|components) / },
  'az|doctl|hcloud|linode-cli|scw|oci|ibmcloud|openstack ** delete|delete-batch|purge|terminate',
  'gsutil|bq|s3cmd|s5cmd|mc|azcopy|b2 rm|rb|del|remove',
  { run: 'rclone delete|purge|deletefile|sync', when: / \w[\w-]*:\S*( -.*)? $/, unless: / -n / },
  { run: 'rsync', when: /^(?=.* --delete).* [^/ ]{1,200}:\S* $/, unless: / -[a-z]*n[a-z]* / },
  'vault kv delete|destroy',
  { run: 'kafka-topics|kafka-topics.sh', when: / --delete /, unless: /localhost|127\.0\.0\.1/ },
  // Hosting platforms
  'fly destroy',
  'fly apps|app|volumes|volume|vol|machine|machines|postgres destroy|delete|remove|rm',
  'heroku destroy|apps:destroy|apps:delete|addons:destroy|pg:reset',
  'vercel remove|rm',
  'vercel project|projects|domains|dns|alias rm|remove',
  'netlify sites:delete',
  { run: 'wrangler ** delete', unless: / --local | secret / },
  'firebase firestore:delete|database:remove|functions:delete',
  'railway delete',
  'supabase projects|branches|functions delete',
  { run: 'supabase db reset', when: / --(linked|db-url) / },
  'pscale|turso|neonctl|neon|atlas ** delete|destroy',
  // Databases on other machines
  { run: 'psql|mysql|mariadb|cockroach|clickhouse-client|sqlcmd|cqlsh|usql', when: DESTRUCTIVE_SQL, remote: true },
  { run: 'bq|snowsql|turso', when: DESTRUCTIVE_SQL },
  { run: 'heroku pg:psql', when: DESTRUCTIVE_SQL },
  { run: 'wrangler d1 execute', when: DESTRUCTIVE_SQL, unless: /^(?!.* --remote )/ },
  { run: 'dropdb', remote: true },
  { run: 'mysqladmin ** drop', remote: true },
  { run: 'pg_restore', when: / (-c|--clean) /, remote: true },
  { run: 'mongosh|mongo|mongorestore', when: /\.(dropDatabase|drop|deleteMany)\(| --drop /, remote: true },
  { run: 'redis-cli|valkey-cli', when: /\bflush(all|db)\b/i, remote: true },
  { run: 'prisma migrate reset', remote: true },
  { run: 'prisma db push', when: / --(force-reset|accept-data-loss) /, remote: true },
  { run: 'rails|rake ** db:drop|db:reset|db:schema:load', when: /\bprod(uction)?\b/ },
  // Volumes hold the data of every session's containers.
  'docker|podman volume prune',
  { run: 'docker|podman system prune', when: / --volumes / },
]
