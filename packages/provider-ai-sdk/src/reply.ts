import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
} from "@ai-sdk/provider";
import type { ContentBlock, Usage } from "@vellumai/plugin-api";
import type { ProviderOptions, ProviderReply } from "@vellumai/runtime";
import { type Passage, type Piece, toBlocks } from "./blocks.js";
import type { Dialect } from "./dialect.js";
import { merge } from "./metadata.js";

type Part = LanguageModelV3StreamPart;
type PassagePart = Extract<Part, { type: `${"text" | "reasoning"}-${string}` }>;

const COMPLETE = new Set(["stop", "length", "content-filter", "tool-calls"]);
const INCOMPLETE = "The stream ended before the reply was complete.";
const CUT_OFF = /^(length|max_tokens|max_output_tokens|model_context_window_exceeded)$/i;

/** Reads a stream to its end. Throws unless the vendor said that the reply is complete. */
export async function readReply(
  stream: ReadableStream<Part>,
  modelId: string,
  dialect: Dialect,
  onEvent: ProviderOptions["onEvent"],
): Promise<ProviderReply> {
  const pieces: Piece[] = [];
  const open = { text: new Map<string, Passage>(), reasoning: new Map<string, Passage>() };
  let model = modelId;
  let finish: Extract<Part, { type: "finish" }> | undefined;

  function extend(type: Passage["type"], part: PassagePart): void {
    let passage = open[type].get(part.id);
    if (!passage) {
      passage = { type, text: "" };
      open[type].set(part.id, passage);
      pieces.push(passage);
    }
    if (part.providerMetadata) {
      passage.providerMetadata = merge(passage.providerMetadata, part.providerMetadata);
    }
    const text = "delta" in part ? part.delta : "";
    passage.text += text;
    onEvent({ type: type === "text" ? "text_delta" : "thinking_delta", text });
    // An id may come back for a later passage.
    if (part.type === "text-end" || part.type === "reasoning-end") open[type].delete(part.id);
  }

  function take(part: Part): void {
    switch (part.type) {
      case "text-start":
      case "text-delta":
      case "text-end":
        extend("text", part);
        return;
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        extend("reasoning", part);
        return;
      case "tool-call":
      case "tool-result":
      case "file":
        pieces.push(part);
        break;
      case "response-metadata":
        model = part.modelId || model;
        break;
      case "finish":
        finish = part;
        return;
      case "error":
        throw part.error;
    }
    // Tool arguments and pings show nothing, but the stream is alive.
    onEvent({ type: "text_delta", text: "" });
  }

  const reader = stream.getReader();
  try {
    for (let next = await reader.read(); !next.done; next = await reader.read()) take(next.value);
  } catch (error) {
    reader.cancel().catch(() => {});
    if (!finish) throw error;
  }
  if (!finish) throw new Error(INCOMPLETE);

  const stopReason = stopReasonOf(finish.finishReason);
  const blocks = pieces.flatMap((piece) => toBlocks(piece, dialect));
  const content = CUT_OFF.test(stopReason)
    ? blocks.filter((block) => !isOpenServerCall(block, blocks))
    : blocks;
  return { content, model, stopReason, usage: toUsage(finish.usage) };
}

/** The vendor's word, unless that would hide a cut or a refusal from the runtime. */
function stopReasonOf({ unified, raw }: LanguageModelV3FinishReason): string {
  if (unified === "error" || raw === "schema_enforcement_failed") {
    throw new Error(`The reply failed (${raw ?? "no reason given"}).`);
  }
  // Provider packages make up a `finish`, as `other` or `interrupted`, when the stream just stops.
  if (!COMPLETE.has(unified) && !(unified === "other" && raw)) throw new Error(INCOMPLETE);
  if (unified === "length" && !CUT_OFF.test(raw ?? "")) return "length";
  if (unified === "content-filter" && raw !== "content_filter") return "refusal";
  return raw ?? unified.replace("-", "_");
}

function isOpenServerCall(block: ContentBlock, reply: ContentBlock[]): boolean {
  if (block.type !== "server_tool_use") return false;
  return !reply.some((other) => other.type === "web_search_tool_result" && other.tool_use_id === block.id);
}

function toUsage({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage {
  return {
    inputTokens: inputTokens.total ?? 0,
    outputTokens: outputTokens.total ?? 0,
    ...(inputTokens.cacheRead ? { cacheReadTokens: inputTokens.cacheRead } : {}),
    ...(inputTokens.cacheWrite ? { cacheWriteTokens: inputTokens.cacheWrite } : {}),
  };
}
