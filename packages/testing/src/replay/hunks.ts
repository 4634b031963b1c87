import { diffArrays } from "diff";
import type { Mask } from "./mask.js";

export interface Hunk {
  readonly context: string | undefined;
  readonly removed: string[];
  readonly added: string[];
}

export function hunksOf(before: readonly string[], after: readonly string[], mask: Mask): Hunk[] {
  const comparator = (a: string, b: string): boolean => a === b || mask(a) === mask(b);
  const hunks: Hunk[] = [];
  let open: Hunk | undefined;
  let context: string | undefined;
  for (const { value, added, removed } of diffArrays([...before], [...after], { comparator })) {
    if (!added && !removed) [open, context] = [undefined, value.at(-1)];
    else {
      open ??= { context, removed: [], added: [] };
      if (hunks.at(-1) !== open) hunks.push(open);
      for (const line of value) (added ? open.added : open.removed).push(line);
    }
  }
  return hunks;
}

const MARGIN = 60;

export function format({ context, removed, added }: Hunk): string {
  const isPaired = removed.length === added.length;
  const side = (sign: string, lines: string[], others: string[]): string[] =>
    lines.map((line, index) => `${sign} ${isPaired ? around(line, others[index] ?? "") : line}`);
  const lead =
    context === undefined
      ? []
      : [`  ${context.length > 2 * MARGIN ? `${context.slice(0, 2 * MARGIN)}…` : context}`];
  return [...lead, ...side("-", removed, added), ...side("+", added, removed)].join("\n");
}

/** The stretch of a long line in which it differs from the other. */
function around(line: string, other: string): string {
  const most = Math.min(line.length, other.length);
  let [start, end] = [0, 0];
  while (start < most && line[start] === other[start]) start++;
  while (start + end < most && line.at(-1 - end) === other.at(-1 - end)) end++;
  const [from, cut] = [start > 2 * MARGIN ? start - MARGIN : 0, end > 2 * MARGIN ? end - MARGIN : 0];
  return `${from ? "…" : ""}${line.slice(from, line.length - cut).toWellFormed()}${cut ? "…" : ""}`;
}
