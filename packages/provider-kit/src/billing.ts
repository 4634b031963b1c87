import type { ContentBlock } from "@vellumai/plugin-api";
import type { Billing } from "@vellumai/runtime";

/** What any vendor's usage object may hold, besides the tokens that `usageOf` takes. */
interface RawUsage {
  service_tier?: string | null;
  speed?: string | null;
  inference_geo?: string | null;
  cache_creation?: { ephemeral_1h_input_tokens?: number } | null;
  server_tool_use?: { web_search_requests?: number } | null;
  iterations?: { type: string }[] | null;
  prompt_tokens_details?: { audio_tokens?: number } | null;
  completion_tokens_details?: { audio_tokens?: number } | null;
  num_sources_used?: number;
}

const PLAIN_TIER = /^(default|standard|auto|on_demand)$/;
/** The vendors' own tools that cost only their tokens, or that are counted here. */
const NO_HIDDEN_FEE = /web_search|file_search|web_fetch|tool_search|mcp/;

/** Reads what a call costs beyond its tokens at the usual rate. `servedTier` is the one that the reply names. */
export function billingOf(
  raw: unknown,
  content: readonly ContentBlock[],
  servedTier?: string | null,
): Billing {
  const usage: RawUsage = raw ?? {};
  const tier = usage.speed === "fast" ? "fast" : (servedTier ?? usage.service_tier ?? "default");
  const tools = content.flatMap((block) => (block.type === "server_tool_use" ? block.name : []));
  const callsTo = (tool: string): number => tools.filter((name) => name.includes(tool)).length;
  const doubts = [
    usage.inference_geo === "us",
    usage.iterations?.some(({ type }) => type !== "message"),
    usage.prompt_tokens_details?.audio_tokens,
    usage.completion_tokens_details?.audio_tokens,
    usage.num_sources_used,
    tools.some((name) => !NO_HIDDEN_FEE.test(name)),
  ];
  return {
    tier: PLAIN_TIER.test(tier) ? undefined : tier,
    webSearches: usage.server_tool_use?.web_search_requests ?? callsTo("web_search"),
    fileSearches: callsTo("file_search"),
    hourCacheWriteTokens: usage.cache_creation?.ephemeral_1h_input_tokens,
    isUncertain: doubts.some(Boolean),
  };
}
