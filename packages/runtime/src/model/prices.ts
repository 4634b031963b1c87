import type { ModelPrice } from "@pydantic/genai-prices";
import type { Usage } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import type { Limits } from "../api/options.js";
import { AgentError } from "../errors/errors.js";
import type { Profiles, Route } from "./profiles.js";
import type { Billing, Price } from "./provider.js";

type Catalogue = typeof import("@pydantic/genai-prices");

interface Listing {
  readonly rates: ModelPrice;
  /** True if these are the rates of an earlier version, or of another tier. */
  readonly isStandIn: boolean;
}

/** Imported only once a profile names a vendor. */
let catalogue: Catalogue | undefined;

/** The catalogue takes a twentieth of a step to answer. Some rates change with the time of day. */
const listings = new LRUCache<string, { listing: Listing | undefined }>({ max: 100, ttl: 10_000 });

/** Lowers each assumed window to the catalogue's, and refuses a cost limit that could never be reached. */
export async function loadPrices(profiles: Profiles, { maxTurnCostUsd }: Limits): Promise<void> {
  for (const route of profiles.routes) {
    const { vendor, model } = route.provider;
    if (vendor && !(route.configuredWindow && route.price))
      catalogue ??= await import("@pydantic/genai-prices");
    const window = vendor && catalogue?.calcPrice({}, model, { providerId: vendor })?.model.context_window;
    if (!route.configuredWindow && window && window < route.maxInputTokens) profiles.setWindow(route, window);
    if (!Number.isFinite(maxTurnCostUsd) || route.price || (vendor && listingOf(vendor, model))) continue;
    const problem = `limits.maxTurnCostUsd needs the price of "${model}", which is not in the catalogue.`;
    const advice = `Set profiles.${route.key}.price to { input, output }, in dollars for a million tokens.`;
    throw new AgentError("invalid_config", `${problem} ${advice}`);
  }
}

/** Adds `costUsd` from the profile's price, the vendor's own figure or the catalogue, whichever is there first. */
export function priced(usage: Usage, route: Route, answeringModel: string, billing: Billing = {}): Usage {
  const { price, provider } = route;
  const { vendor, model, cachesForAnHour } = provider;
  const { tier, webSearches = 0, fileSearches = 0, isUncertain } = billing;
  if (price) return withCost(usage, costAt(price, usage), isUncertain || tier || webSearches || fileSearches);
  if (usage.costUsd !== undefined || !vendor) return usage;

  const listing = listingOf(vendor, answeringModel, tier) ?? listingOf(vendor, model, tier);
  if (!listing) return usage;
  const rateOf = (name: string): number | undefined => {
    const rate = listing.rates[name];
    if (typeof rate !== "object") return rate;
    return rate.tiers.findLast(({ start }) => usage.inputTokens > start)?.price ?? rate.base;
  };
  const input = rateOf("input_mtok") ?? 0;
  const cacheWrite = rateOf("cache_write_mtok") ?? input;
  const output = rateOf("output_mtok") ?? 0;
  const rates = { input, output, cacheRead: rateOf("cache_read_mtok"), cacheWrite };
  const hourTokens = billing.hourCacheWriteTokens ?? (cachesForAnHour ? (usage.cacheWriteTokens ?? 0) : 0);
  const extras = [
    [hourTokens / 1e6, (rateOf("cache_write_1h_mtok") ?? cacheWrite) - cacheWrite],
    [webSearches / 1e3, rateOf("web_searches_kcount")],
    [fileSearches / 1e3, rateOf("storage_searches_kcount")],
  ] as const;
  const costUsd = extras.reduce((sum, [amount, rate = 0]) => sum + amount * rate, costAt(rates, usage));
  const lacksFee = extras.some(([amount, rate]) => amount > 0 && rate === undefined);
  return withCost(usage, costUsd, isUncertain || listing.isStandIn || lacksFee);
}

function withCost(usage: Usage, costUsd: number, doubt: unknown): Usage {
  return Object.freeze({ ...usage, costUsd, ...(Boolean(doubt) && { isEstimated: true as const }) });
}

function costAt(
  { input, output, cacheRead = input, cacheWrite = input }: Price,
  { inputTokens, outputTokens, cacheReadTokens: read = 0, cacheWriteTokens: written = 0 }: Usage,
): number {
  const fresh = inputTokens - read - written;
  return (fresh * input + read * cacheRead + written * cacheWrite + outputTokens * output) / 1e6;
}

function listingOf(vendor: string, model: string, tier?: string): Listing | undefined {
  const key = `${vendor} ${model} ${tier}`;
  const known = listings.get(key) ?? { listing: lookUp(vendor, model, tier) };
  if (!listings.has(key)) listings.set(key, known);
  return known.listing;
}

/** A model that is newer than the catalogue is priced as the latest version of itself that is listed. */
function lookUp(providerId: string, model: string, tier: string | undefined): Listing | undefined {
  const options = { providerId, priceContext: tier ? { service_tier: tier } : undefined };
  for (const id of [model, ...earlierVersions(model)]) {
    const found = catalogue?.calcPrice({}, id, options);
    if (!found) continue;
    const hasTier = !tier || found.model.price_variants?.some(({ when }) => when.service_tier === tier);
    return { rates: found.model_price, isStandIn: id !== model || !hasTier };
  }
  return undefined;
}

/** The ten versions before this one, newest first: `x-5.2` gives `x-5.1`, `x-5`, `x-4.9` and so on. */
function earlierVersions(model: string): string[] {
  const [, name, major, separator = "-", minor = 0, rest] =
    /^(\D+-)(\d)(?:([-.])(\d))?(-.*|$)/.exec(model) ?? [];
  const version = Number(major) * 10 + Number(minor);
  const tenths = Array.from({ length: Math.min(10, version) || 0 }, (_, steps) => version - steps - 1);
  return tenths.map((at) => `${name}${Math.floor(at / 10)}${at % 10 ? separator + (at % 10) : ""}${rest}`);
}
