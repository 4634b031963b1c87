import type { ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Limits } from "../api/options.js";
import { AgentError } from "../errors/errors.js";
import type { Profiles, Route } from "./profiles.js";
import type { Price, Provider } from "./provider.js";

type Catalogue = typeof import("@pydantic/genai-prices");

/** Imported only once a profile names a vendor. */
let catalogue: Catalogue | undefined;

/** Kept only briefly, since some rates change with the time of day. */
const listings = new LRUCache<string, { rates?: ModelPrice }, { vendor: string; model: string }>({
  max: 100,
  ttl: 10_000,
  memoMethod: (_key, _stale, { context: { vendor, model } }) => ({
    rates: catalogue?.calcPrice({}, model, { providerId: vendor })?.model_price,
  }),
});

/** Lowers each assumed window to the catalogue's, and refuses a cost limit that could never be reached. */
export async function loadPrices(profiles: Profiles, { maxTurnCostUsd }: Limits): Promise<void> {
  for (const route of profiles.infos.map(({ key }) => profiles.resolve(key))) {
    const { vendor, model } = route.provider;
    if (vendor && (!route.configuredWindow || !route.price))
      catalogue ??= await import("@pydantic/genai-prices");
    const listed = vendor ? catalogue?.calcPrice({}, model, { providerId: vendor }) : undefined;
    const window = listed?.model.context_window;
    if (!route.configuredWindow && window && window < route.maxInputTokens) profiles.setWindow(route, window);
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
      listedCost(usage, provider, answeringModel) ??
      listedCost(usage, provider, provider.model));
  return costUsd === undefined ? usage : Object.freeze({ ...usage, costUsd });
}

function costAt(
  { input, output, cacheRead = input, cacheWrite = input }: Price,
  { inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 }: Usage,
): number {
  const fresh = inputTokens - read - written;
  return (fresh * input + read * cacheRead + written * cacheWrite + outputTokens * output) / 1e6;
}

/** The catalogue takes a twentieth of a step to price a call, so it is asked only for the rates. */
function listedCost(usage: Usage, { vendor, cachesForAnHour }: Provider, model: string): number | undefined {
  const rates = vendor
    ? listings.memo(`${vendor} ${model}`, { context: { vendor, model } }).rates
    : undefined;
  if (!rates) return undefined;
  const rateOf = (rate: ModelPrice[string]): number | undefined =>
    typeof rate === "object"
      ? (rate.tiers.findLast(({ start }) => usage.inputTokens > start)?.price ?? rate.base)
      : rate;
  const price = {
    input: rateOf(rates.input_mtok) ?? 0,
    output: rateOf(rates.output_mtok) ?? 0,
    cacheRead: rateOf(rates.cache_read_mtok),
    cacheWrite: rateOf((cachesForAnHour && rates.cache_write_1h_mtok) || rates.cache_write_mtok),
  };
  return costAt(price, usage);
}
