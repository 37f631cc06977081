import { rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import type { Simulated } from './simulated.ts'

export const DEMO_FILES = {
  'README.md': '# Shop\n\nA throwaway repository for the Rostrum demo.\n',
  'src/cart.js': 'export const total = (items) => items.reduce((sum, item) => sum + item.price, 0)\n',
  'build/cache.txt': 'stale\n',
}

export interface Scene {
  /** The session's name, and its worktree's. */
  name: string
  task: string
  /** Returns the session's closing words. */
  play(session: Simulated): Promise<string>
}

const write = (session: Simulated, path: string, content: string) => {
  const file_path = join(session.cwd, path)
  return session.tool('Write', { file_path, content }, { effect: () => writeFile(file_path, content) })
}

/** Two sessions change one line in their own worktrees. */
const changesTheTotal = (name: string, task: string, total: string): Scene => ({
  name,
  task,
  async play(session) {
    await write(session, 'src/cart.js', `export const total = (items) => ${total}\n`)
    await write(
      session,
      'README.md',
      name === 'demo-tax'
        ? `${DEMO_FILES['README.md']}\nTotals include tax.\n`
        : `Coupons work.\n\n${DEMO_FILES['README.md']}`,
    )
    return 'The change to the total is written, and not yet committed.'
  },
})

export const SCENES: Scene[] = [
  changesTheTotal('demo-tax', 'Add tax to the cart total', 'withTax(sumOf(items))'),
  changesTheTotal('demo-coupons', 'Take coupons off the cart total', 'sumOf(items) - couponsOf(items)'),
  {
    name: 'demo-jobs',
    task: 'Add a job queue for order emails',
    async play(session) {
      const question = 'Which database should the job queue use?'
      const options = [
        {
          label: 'Postgres (Recommended)',
          description: 'Already runs in production, and can lock rows for several workers',
        },
        { label: 'SQLite', description: 'Nothing to run, but one writer at a time' },
        { label: 'Redis', description: 'The fastest, and one more service to look after' },
      ]
      const { answers } = await session.tool(
        'AskUserQuestion',
        { questions: [{ question, header: 'Database', options }] },
        { asks: true },
      )
      if (!answers) return 'I left the queue unwritten.'
      const choice = answers[question]?.replace(' (Recommended)', '')
      await write(session, 'src/queue.js', `export const backend = ${JSON.stringify(choice)}\n`)
      return `The job queue now runs on ${choice}.`
    },
  },
  {
    name: 'demo-orders',
    task: 'Make customer_id required on orders',
    async play(session) {
      const answer = await session.say(
        'The `orders` table has **41 rows** with no `customer_id`, so the migration fails. All are test orders from before the launch.\n\n' +
          'How do you want to handle them?\n\n1. Attach them to a placeholder customer (recommended)\n2. Delete the rows\n3. Keep the column nullable',
      )
      await write(session, 'src/migration.sql', `-- ${answer.replaceAll('\n', ' ')}\n`)
      return `The migration is written, following your answer: "${answer}".`
    },
  },
  {
    name: 'demo-build',
    task: 'Find out why the build is stale',
    async play(session) {
      const input = { command: 'rm -r build', description: 'Clear the stale build cache' }
      const { refusal } = await session.tool('Bash', input, {
        asks: true,
        effect: () => rm(join(session.cwd, 'build'), { recursive: true }),
      })
      return refusal
        ? 'I left the cache alone, so the build is still stale.'
        : 'The cache is cleared and the build is fresh.'
    },
  },
  {
    name: 'demo-hotfix',
    task: 'Fix the rounding of refunds',
    async play(session) {
      await write(session, 'src/refund.js', 'export const refund = (amount) => Math.round(amount * 100) / 100\n')
      await session.git('add', '.')
      await session.git('commit', '-m', 'Round refunds to the cent')
      const push = () =>
        session.tool(
          'Bash',
          { command: 'git push origin HEAD:main' },
          { effect: () => session.git('push', 'origin', 'HEAD:main') },
        )
      for (let { refusal } = await push(); refusal; { refusal } = await push())
        await session.say(
          refusal.startsWith('Held')
            ? 'The fix is committed, and its push is held.'
            : 'Understood: the fix stays on its branch.',
        )
      return 'The fix is on main.'
    },
  },
]
