/** A list of messages crosses as a splice of one that the other side has already. */
import type { Message } from "@vellumai/plugin-api";

/** Each piece is a stretch of the old list, or new items. */
export type Splice<Item> = readonly ({ from: number; to: number } | { added: Item[] })[];

export function isHistory(value: unknown): value is readonly Message[] {
  return Array.isArray(value) && Object.isFrozen(value) && value[0]?.role !== undefined;
}

/** `find` gives an item's place in the old list, or -1. It is told where the last stretch would go on. */
export function spliceOf<Item>(
  list: readonly Item[],
  find: (item: Item, expected: number) => number,
): Splice<Item> {
  const pieces: Splice<Item>[number][] = [];
  let stretch = { from: 0, to: 0 };
  let added: Item[] | undefined;
  // Spread, since a frozen array is slow to walk.
  for (const item of [...list]) {
    const place = find(item, stretch.to);
    if (place < 0) {
      added ??= [];
      if (added.push(item) === 1) pieces.push({ added });
    } else if (place === stretch.to && !added && pieces.length > 0) {
      stretch.to++;
    } else {
      stretch = { from: place, to: place + 1 };
      pieces.push(stretch);
      added = undefined;
    }
  }
  return pieces;
}

export function applySplice<Item>(old: readonly Item[], splice: Splice<Item>): Item[] {
  // Spread, since `slice` is slow on a frozen array.
  const items = [...old];
  const parts = splice.map((piece) => ("added" in piece ? piece.added : items.slice(piece.from, piece.to)));
  return parts.length < 1000 ? ([] as Item[]).concat(...parts) : (parts.flat() as Item[]);
}
