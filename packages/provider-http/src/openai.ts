import type { MediaPart } from "@vellumai/provider-kit";

/** The AI SDK's names for options that both of OpenAI's protocols have. */
export const OPENAI_ALIASES: Readonly<Record<string, string>> = {
  parallelToolCalls: "parallel_tool_calls",
  promptCacheKey: "prompt_cache_key",
  promptCacheOptions: "prompt_cache_options",
  promptCacheRetention: "prompt_cache_retention",
  safetyIdentifier: "safety_identifier",
  serviceTier: "service_tier",
};

export function bearer(apiKey: string): Record<string, string> {
  return apiKey ? { authorization: `Bearer ${apiKey}` } : {};
}

export function dataUrl({ mediaType, data }: MediaPart): string {
  return `data:${mediaType};base64,${data}`;
}
