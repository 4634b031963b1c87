import type { Usage } from "@vellumai/plugin-api";
import type { Mutable } from "./plain.js";

export const NO_USAGE: Usage = Object.freeze({ inputTokens: 0, outputTokens: 0 });

const CACHED = ["cacheReadTokens", "cacheWriteTokens"] as const;
const PRICED = [...CACHED, "costUsd"] as const;

/**
 * `total` plus `more`, or minus it if `sign` is -1. Cache counts appear once either side has them. There is a
 * cost only if every token has one, since a part of the bill would pass for the whole.
 */
export function addUsage(total: Usage, more: Usage, sign: 1 | -1 = 1): Usage {
  const sum: Mutable<Usage> = {
    inputTokens: total.inputTokens + sign * more.inputTokens,
    outputTokens: total.outputTokens + sign * more.outputTokens,
  };
  for (const key of isUnpriced(total) || isUnpriced(more) ? CACHED : PRICED) {
    if ((total[key] ?? more[key]) !== undefined) sum[key] = (total[key] ?? 0) + sign * (more[key] ?? 0);
  }
  if (total.isEstimated || more.isEstimated) sum.isEstimated = true;
  return Object.freeze(sum);
}

function isUnpriced({ inputTokens, outputTokens, costUsd }: Usage): boolean {
  return costUsd === undefined && inputTokens + outputTokens > 0;
}
