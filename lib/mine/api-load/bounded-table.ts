/**
 * Keeps at most `capacity` entries. When it is full, the half with the lowest counts is evicted, so a frequent key is
 * found however late it starts. The count of a key that returns after an eviction is too low.
 */
export class BoundedTable<Entry> {
  hasEvicted = false;
  private entries = new Map<string, Entry>();

  constructor(
    private readonly capacity: number,
    private readonly getCount: (entry: Entry) => number,
  ) {}

  getOrCreate(key: string, createEntry: () => Entry): Entry {
    let entry = this.entries.get(key);
    if (entry === undefined) {
      if (this.entries.size >= this.capacity) this.evictEntries();
      this.entries.set(key, (entry = createEntry()));
    }
    return entry;
  }

  listEntries(): Entry[] {
    return [...this.entries.values()];
  }

  private evictEntries(): void {
    const sorted = [...this.entries].sort(([, a], [, b]) => this.getCount(b) - this.getCount(a));
    this.entries = new Map(sorted.slice(0, this.capacity >> 1));
    this.hasEvicted = true;
  }
}
