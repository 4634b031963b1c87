import { hash } from "node:crypto";

/** The same seed gives the same draws on every machine. */
export function seeded(seed) {
  let draws = 0;
  const next = () => Number.parseInt(hash("sha256", `${seed}/${draws++}`).slice(0, 8), 16) / 2 ** 32;
  const below = (count) => Math.floor(next() * count);
  return { below, chance: (share) => next() < share, pick: (items) => items[below(items.length)] };
}
