import type { ContentBlock, Usage } from "@vellumai/plugin-api";

export const INCOMPLETE = "The stream ended before the reply was complete.";

/** A cut reply can end in a server tool's call with no result, which the vendor would refuse to take back. */
export function withoutOpenServerCalls(reply: ContentBlock[]): ContentBlock[] {
  return reply.filter(
    (block) =>
      block.type !== "server_tool_use" ||
      reply.some((other) => other.type === "web_search_tool_result" && other.tool_use_id === block.id),
  );
}

type Count = number | null | undefined;

/** `input` is the whole prompt, and `output` includes reasoning. */
export function usageOf(input: Count, output: Count, cacheRead: Count, cacheWrite: Count): Usage {
  return {
    inputTokens: input ?? 0,
    outputTokens: output ?? 0,
    ...(cacheRead ? { cacheReadTokens: cacheRead } : {}),
    ...(cacheWrite ? { cacheWriteTokens: cacheWrite } : {}),
  };
}
