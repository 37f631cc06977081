export const percentile = (values, share) =>
  values.toSorted((a, b) => a - b)[Math.min(values.length - 1, Math.floor(values.length * share))]
export const median = (values) => percentile(values, 0.5)

export async function timed(work) {
  const start = performance.now()
  await work()
  return performance.now() - start
}

export async function repeated(times, measure) {
  const values = []
  for (let round = 0; round < times; round++) values.push(await measure(round))
  return values
}
