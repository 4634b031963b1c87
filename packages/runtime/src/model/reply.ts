import type { Completion, ContentBlock, ToolUseContent, Usage } from "@vellumai/plugin-api";
import { Malformed } from "../errors/errors.js";
import { isBlank, isToolUse, legalCall } from "../log/blocks.js";
import { NONE } from "../log/plain.js";
import { sealBlock } from "../log/seal.js";
import { isCutOff, isDeclined } from "../log/turn.js";
import type { ProviderReply } from "./provider.js";
import type { ReplyStream } from "./stream.js";

/** Checks and freezes what a provider gave. Throws `Malformed` if it is no reply at all. */
export function toCompletion(reply: ProviderReply, askedModel: string): Completion {
  if (!Array.isArray(reply?.content)) throw new Malformed("expected an array of blocks", ["content"]);
  const stopReason = typeof reply.stopReason === "string" ? reply.stopReason : null;
  const blocks = stopReason === "schema_enforcement_failed" ? NONE : reply.content;
  const content = blocks.map((block) => (block?.type === "tool_use" ? sealCall(block) : sealBlock(block)));
  return Object.freeze({
    content: Object.freeze(runsTools(stopReason) ? content : content.filter((block) => !isToolUse(block))),
    model: typeof reply.model === "string" ? reply.model : askedModel,
    stopReason,
    usage: toUsage(reply.usage),
    ...(typeof reply.refusal === "string" && { refusal: reply.refusal.toWellFormed() }),
  });
}

/** A call in a reply that was cut or declined may be incomplete. */
function runsTools(stopReason: string | null): boolean {
  return !isCutOff(stopReason) && !isDeclined(stopReason);
}

export function callsTools({ stopReason }: Completion, content: readonly ContentBlock[]): boolean {
  return runsTools(stopReason) && content.some(isToolUse);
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

/** Counts that add up: none is negative, and the cached tokens are a part of the input. */
export function toUsage(given: Partial<Usage> | undefined): Usage {
  const { inputTokens, outputTokens, cacheReadTokens, cacheWriteTokens, costUsd } = given ?? {};
  const cached = { cacheReadTokens: amount(cacheReadTokens), cacheWriteTokens: amount(cacheWriteTokens) };
  return Object.freeze({
    inputTokens: Math.max(amount(inputTokens), cached.cacheReadTokens + cached.cacheWriteTokens),
    outputTokens: amount(outputTokens),
    ...((cacheReadTokens ?? cacheWriteTokens) !== undefined && cached),
    ...(amount(costUsd) > 0 && { costUsd }),
  });
}

function amount(value: number | undefined): number {
  return Number.isFinite(value) ? Math.max(0, value as number) : 0;
}

/**
 * The blocks of a settled reply that may be stored: nothing blank or misplaced, and every call id fresh.
 * A call keeps the id that its input was streamed under.
 */
export function keptBlocks({ content, stopReason }: Completion, stream: ReplyStream): ContentBlock[] {
  const ownIds = new Set<string>();
  const isKept = (block: ContentBlock): boolean => {
    if (block.type === "text") return !isBlank(block.text);
    return block.type === "tool_use" ? runsTools(stopReason) : block.type !== "tool_result";
  };
  return withSpacesJoined(content)
    .filter(isKept)
    .map((block) => {
      if (block.type !== "tool_use") return block;
      const id = stream.callIds.get(block.id) ?? block.id;
      const shown = id === block.id ? block : Object.freeze({ ...block, id });
      const call = legalCall(shown, stream.history.hasCall(id) || ownIds.has(id));
      ownIds.add(call.id);
      return call;
    });
}

/** The space between two cited sentences may come in a block of its own, and a blank block cannot be kept. */
function withSpacesJoined(content: readonly ContentBlock[]): ContentBlock[] {
  const blocks: ContentBlock[] = [];
  for (const block of content) {
    const last = blocks.at(-1);
    if (block.type === "text" && last?.type === "text" && isBlank(block.text)) {
      blocks[blocks.length - 1] = Object.freeze({ ...last, text: last.text + block.text });
    } else {
      blocks.push(block);
    }
  }
  return blocks;
}
