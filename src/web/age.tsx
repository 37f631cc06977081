import { age } from '../base/clock.ts'
import { now } from './state.ts'

export const Age = ({ since }: { since: number }) => (
  <time dateTime={new Date(since).toISOString()}>{age(now.value - since)}</time>
)
