/** Keeps the highest-scoring few of many. Of equal scores, the one offered first wins. */
export class Best<Item> {
  readonly entries: { readonly item: Item; readonly score: number }[] = [];
  #floor = Number.NEGATIVE_INFINITY;

  constructor(readonly limit: number) {}

  wants(score: number): boolean {
    return score > this.#floor;
  }

  add(item: Item, score: number): void {
    if (!this.wants(score)) return;
    const { entries, limit } = this;
    entries.splice(entries.findLastIndex((entry) => entry.score >= score) + 1, 0, { item, score });
    if (entries.length > limit) entries.pop();
    this.#floor = entries[limit - 1]?.score ?? this.#floor;
  }
}
