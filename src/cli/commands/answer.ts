import type { Command } from 'commander'
import { RostrumError } from '../../base/errors.ts'
import { printable } from '../../base/text.ts'
import type { InputOf } from '../../daemon/operations.ts'
import { call } from '../client.ts'
import { show } from '../output.ts'

/** A rule is shown before it is saved. */
async function consentTo(input: InputOf<'rules.preview'>, yes: boolean): Promise<void> {
  console.error(printable((await call('rules.preview', input)).join('\n')))
  const { atTerminal, confirm } = await import('../confirm.ts')
  if (!yes && !(atTerminal() && (await confirm('Answer, and save this rule?'))))
    throw new RostrumError('refused', 'Nothing was answered or saved.', 'To save this rule, add --yes.')
}

export const answer = (program: Command) =>
  program
    .command('answer')
    .description('Answer a card')
    .argument('<id>', 'the card; its number is enough')
    .argument('[choice...]', "an option's id or label; several for a multi-select card")
    .option('--text <text>', 'your own words')
    .option('--always', 'also make it a standing rule, as narrow as the card')
    .option('--all-such', 'make the wider rule that the card offers')
    .option('--days <days>', 'how long the rule lasts, 30 at most', Number)
    .option('-y, --yes', 'save the rule without asking')
    .option('--json', 'print JSON')
    .action(async (id, choices, { text, always, allSuch, days, yes, json }) => {
      const rule = always || allSuch ? { wide: Boolean(allSuch), days } : undefined
      if (rule) await consentTo({ id, choices, rule }, yes)
      show({ json }, await call('answer', { id, choices, text, rule }), (card) => [
        `${card.id} answered: ${card.answer}${card.limit ? ` (${card.session}: ${card.limit})` : ''}`,
      ])
    })
