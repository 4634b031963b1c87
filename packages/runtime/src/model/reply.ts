import type { Completion, ContentBlock, ToolUseContent, Usage } from "@vellumai/plugin-api";
import { Malformed } from "../errors/shape.js";
import { isBlank, legalCall } from "../history/blocks.js";
import { NONE } from "../history/plain.js";
import { sealBlock } from "../history/seal.js";
import { isCutOff, isDeclined } from "../history/turn.js";
import type { ProviderReply } from "./provider.js";

/** Checks and freezes what a provider gave. Throws `Malformed` if it is no reply at all. */
export function toCompletion(reply: ProviderReply, askedModel: string): Completion {
  if (!Array.isArray(reply?.content)) throw new Malformed("expected an array of blocks", ["content"]);
  const stopReason = typeof reply.stopReason === "string" ? reply.stopReason : null;
  const blocks = stopReason === "schema_enforcement_failed" ? NONE : reply.content;
  const content = blocks.map((block) => (block?.type === "tool_use" ? sealCall(block) : sealBlock(block)));
  return Object.freeze({
    content: Object.freeze(
      runsTools(stopReason) ? content : content.filter(({ type }) => type !== "tool_use"),
    ),
    model: typeof reply.model === "string" ? reply.model : askedModel,
    stopReason,
    usage: toUsage(reply.usage ?? {}),
  });
}

/** A call in a reply that was cut or declined may be incomplete. */
function runsTools(stopReason: string | null): boolean {
  return !isCutOff(stopReason) && !isDeclined(stopReason);
}

/** Arguments that are no JSON object cost only their own call, which is answered with an error. */
function sealCall(call: ToolUseContent): ToolUseContent {
  try {
    return sealBlock(call);
  } catch {
    const unparsedInput = typeof call.input === "string" ? call.input : "";
    return sealBlock({ ...call, input: {}, unparsedInput });
  }
}

function toUsage({ inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens }: Partial<Usage>): Usage {
  const usage = { inputTokens: count(inputTokens), outputTokens: count(outputTokens) };
  if (cacheReadTokens === undefined && cacheWriteTokens === undefined) return Object.freeze(usage);
  return Object.freeze({
    ...usage,
    cacheReadTokens: count(cacheReadTokens),
    cacheWriteTokens: count(cacheWriteTokens),
  });
}

function count(tokens: number | undefined): number {
  return Number.isFinite(tokens) ? Math.max(0, tokens as number) : 0;
}

/** The blocks of a settled reply that may be stored: nothing blank or misplaced, and every call id fresh. */
export function keptBlocks(
  content: readonly ContentBlock[],
  stopReason: string | null,
  history: { hasCall(id: string): boolean },
): ContentBlock[] {
  const kept = [...content];
  const ownIds = new Set<string>();
  let count = 0;
  for (const block of content) {
    if (block.type !== "tool_use") {
      if (block.type === "text" ? !isBlank(block.text) : block.type !== "tool_result") kept[count++] = block;
    } else if (runsTools(stopReason)) {
      const call = legalCall(block, history.hasCall(block.id) || ownIds.has(block.id));
      ownIds.add(call.id);
      kept[count++] = call;
    }
  }
  kept.length = count;
  return kept;
}
