/** A cache that forgets what has gone unused the longest. */
export class Recent<V> {
  private readonly entries = new Map<string, V>()

  constructor(private readonly limit: number) {}

  get(key: string): V | undefined {
    const value = this.entries.get(key)
    return value === undefined ? undefined : this.set(key, value)
  }

  set(key: string, value: V): V {
    this.entries.delete(key)
    this.entries.set(key, value)
    if (this.entries.size > this.limit) this.entries.delete(this.entries.keys().next().value as string)
    return value
  }

  async obtain(key: string, compute: () => Promise<V>): Promise<V> {
    return this.get(key) ?? this.set(key, await compute())
  }
}
