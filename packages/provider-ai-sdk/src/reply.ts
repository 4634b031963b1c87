import type {
  LanguageModelV3FinishReason,
  LanguageModelV3StreamPart,
  LanguageModelV3Usage,
} from "@ai-sdk/provider";
import type { Usage } from "@vellumai/plugin-api";
import {
  billingOf,
  type CallStart,
  findText,
  INCOMPLETE,
  merge,
  startCall,
  ThinkTags,
  usageOf,
  withoutOpenServerCalls,
} from "@vellumai/provider-kit";
import { isCutOff, type ProviderOptions, type ProviderReply } from "@vellumai/runtime";
import { type Passage, type Piece, toBlocks } from "./blocks.js";
import type { Dialect } from "./dialect.js";

type Part = LanguageModelV3StreamPart;
type PassagePart = Extract<Part, { type: `${"text" | "reasoning"}-${string}` }>;

const COMPLETE = new Set(["stop", "length", "content-filter", "tool-calls"]);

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

  const calls = new Map<string, CallStart>();
  let textId = "";
  const tagged: Passage = { type: "reasoning", text: "" };
  const tags = new ThinkTags((kind, delta) => {
    if (kind === "text") return extend("text", { type: "text-delta", id: textId, delta });
    if (tagged.text === "") pieces.unshift(tagged);
    tagged.text += delta;
    onEvent({ type: "thinking_delta", text: delta });
  });
  if (dialect.family !== "openai") tags.end();

  function take(part: Part): void {
    switch (part.type) {
      case "text-delta":
        textId = part.id;
        if (part.providerMetadata) extend("text", { ...part, delta: "" });
        tags.write(part.delta);
        return;
      case "text-end":
        tags.end();
        extend("text", part);
        return;
      case "text-start":
        extend("text", part);
        return;
      case "tool-input-start":
      case "tool-input-delta": {
        const isStart = part.type === "tool-input-start";
        if (isStart && !part.providerExecuted)
          calls.set(part.id, startCall(part.id, part.toolName, dialect.origin));
        const call = calls.get(part.id);
        if (!call) break;
        onEvent({ type: "tool_input_delta", id: call.id, name: call.name, text: isStart ? "" : part.delta });
        return;
      }
      case "tool-call": {
        const { toolCallId: id, toolName: name } = part;
        const start = calls.get(id) ?? startCall(id, name, dialect.origin);
        pieces.push(part.providerExecuted ? part : { ...part, start: { ...start, name } });
        break;
      }
      case "reasoning-start":
      case "reasoning-delta":
      case "reasoning-end":
        extend("reasoning", part);
        return;
      case "tool-result":
      case "file":
        pieces.push(part);
        break;
      case "response-metadata":
        model = part.modelId || model;
        break;
      case "finish":
        finish = part;
        onEvent({ type: "usage", usage: toUsage(part.usage) });
        return;
      case "error":
        throw part.error;
    }
    // Pings show nothing, but the stream is alive.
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

  tags.end();
  const stopReason = stopReasonOf(finish.finishReason);
  const blocks = pieces.flatMap((piece) => toBlocks(piece, dialect));
  const content = isCutOff(stopReason) ? withoutOpenServerCalls(blocks) : blocks;
  const { usage, providerMetadata } = finish;
  const details = providerMetadata?.anthropic?.stopDetails as { explanation?: string } | undefined;
  const billing = billingOf(usage.raw, content, findText(providerMetadata, "serviceTier"));
  // Gemini's searches have a fee, and are neither calls nor counts.
  billing.isUncertain ||= Object.values(providerMetadata ?? {}).some((data) => data?.groundingMetadata);
  return { content, model, stopReason, usage: toUsage(usage), refusal: details?.explanation, billing };
}

/** The vendor's word, unless that would hide a cut or a refusal from the runtime. */
function stopReasonOf({ unified, raw }: LanguageModelV3FinishReason): string {
  if (unified === "error" || raw === "schema_enforcement_failed") {
    throw new Error(`The reply failed (${raw ?? "no reason given"}).`);
  }
  // Provider packages make up a `finish`, as `other` or `interrupted`, when the stream just stops.
  if (!COMPLETE.has(unified) && !(unified === "other" && raw)) throw new Error(INCOMPLETE);
  if (unified === "length" && !isCutOff(raw ?? "")) return "length";
  if (unified === "content-filter" && raw !== "content_filter") return "refusal";
  return raw ?? unified.replace("-", "_");
}

function toUsage({ inputTokens, outputTokens }: LanguageModelV3Usage): Usage {
  return usageOf(inputTokens.total, outputTokens.total, inputTokens.cacheRead, inputTokens.cacheWrite);
}
