/** The order of UTF-8 bytes, which `<` does not give beyond the basic plane. */
export function compareText(a: string, b: string): number {
  const shared = Math.min(a.length, b.length);
  for (let index = 0; index < shared; index++) {
    const difference = (a.codePointAt(index) as number) - (b.codePointAt(index) as number);
    if (difference !== 0) return difference;
  }
  return a.length - b.length;
}

/** How many items at the start of a sorted list pass the test. */
export function countLeading<Item>(items: readonly Item[], passes: (item: Item) => boolean): number {
  let low = 0;
  let high = items.length;
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (passes(items[middle] as Item)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/** Up to `limit` accepted items from `start` to just before `end`, read from either side. */
export function take<Item>(
  items: readonly Item[],
  [start, end]: readonly [number, number],
  { limit = Infinity, reverse = false }: { readonly limit?: number; readonly reverse?: boolean },
  accepts: (item: Item) => boolean = () => true,
): Item[] {
  const found: Item[] = [];
  for (let offset = 0; offset < end - start && found.length < limit; offset++) {
    const item = items[reverse ? end - 1 - offset : start + offset] as Item;
    if (accepts(item)) found.push(item);
  }
  return found;
}
