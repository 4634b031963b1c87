import type { Usage } from "@vellumai/plugin-api";
import type { Limits } from "../api/options.js";
import { AgentError } from "../errors/errors.js";
import type { Profiles, Route } from "./profiles.js";
import type { Price } from "./provider.js";

type Catalogue = typeof import("@pydantic/genai-prices");

/** Imported only once a profile names a vendor. */
let catalogue: Catalogue | undefined;

/** Lowers each assumed window to the catalogue's, and refuses a cost limit that could never be reached. */
export async function loadPrices(profiles: Profiles, { maxTurnCostUsd }: Limits): Promise<void> {
  for (const route of profiles.infos.map(({ key }) => profiles.resolve(key))) {
    const { vendor, model } = route.provider;
    if (vendor && (route.isWindowAssumed || !route.price))
      catalogue ??= await import("@pydantic/genai-prices");
    const listed = vendor ? catalogue?.calcPrice({}, model, { providerId: vendor }) : undefined;
    const window = listed?.model.context_window;
    if (route.isWindowAssumed && window && window < route.maxInputTokens) profiles.setWindow(route, window);
    if (Number.isFinite(maxTurnCostUsd) && !route.price && !listed) {
      throw new AgentError(
        "invalid_config",
        `limits.maxTurnCostUsd needs the price of "${model}", which is not in the catalogue. ` +
          `Set profiles.${route.key}.price to { input, output }, in dollars for a million tokens.`,
      );
    }
  }
}

/** Adds `costUsd` from the profile's price, the vendor's own figure or the catalogue, whichever is there first. */
export function priced(usage: Usage, { price, provider }: Route, answeringModel: string): Usage {
  const costUsd = price
    ? costAt(price, usage)
    : (usage.costUsd ??
      listedCost(usage, provider.vendor, answeringModel) ??
      listedCost(usage, provider.vendor, provider.model));
  return costUsd === undefined ? usage : Object.freeze({ ...usage, costUsd });
}

function costAt(
  { input, output, cacheRead = input, cacheWrite = input }: Price,
  { inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 }: Usage,
): number {
  const fresh = inputTokens - read - written;
  return (fresh * input + read * cacheRead + written * cacheWrite + outputTokens * output) / 1e6;
}

function listedCost(usage: Usage, vendor: string | undefined, model: string): number | undefined {
  if (!vendor) return undefined;
  const tokens = {
    input_tokens: usage.inputTokens,
    output_tokens: usage.outputTokens,
    cache_read_tokens: usage.cacheReadTokens,
    cache_write_tokens: usage.cacheWriteTokens,
  };
  return catalogue?.calcPrice(tokens, model, { providerId: vendor })?.total_price;
}
