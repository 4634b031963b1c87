/** Keeps the highest-scoring few of many. Of equal scores, the one offered first wins. */
export class Best<Item> {
  readonly entries: { readonly item: Item; readonly score: number }[] = [];

  constructor(readonly limit: number) {}

  wants(score: number): boolean {
    return score > (this.entries[this.limit - 1]?.score ?? Number.NEGATIVE_INFINITY);
  }

  add(item: Item, score: number): void {
    this.entries.splice(this.entries.findLastIndex((entry) => entry.score >= score) + 1, 0, { item, score });
    if (this.entries.length > this.limit) this.entries.pop();
  }
}
