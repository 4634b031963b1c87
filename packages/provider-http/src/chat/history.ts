import type { Message, ThinkingContent, ToolUseContent } from "@vellumai/plugin-api";
import { assistantBlocks, findText, type Part, userParts } from "@vellumai/provider-kit";
import type { ChatCompletionContentPart, ChatCompletionMessageParam } from "openai/resources";
import { dataUrl } from "../openai.js";
import type { Target } from "../protocol.js";

type Item = ChatCompletionMessageParam;

/** What a thinking block remembers, under its server's name, so that it goes back as it came. */
export interface ReasoningData {
  field?: "reasoning_content" | "reasoning" | "content";
  /** OpenRouter's `reasoning_details`. */
  details?: object[];
}

/** Gemini takes this in place of the thought signature of a call that another model made. */
const NO_SIGNATURE = "skip_thought_signature_validator";

export function itemsOf(message: Message, previous: Message | undefined, target: Target): Item[] {
  if (message.role === "assistant") return fromAssistant(message, target);
  const { results, parts } = userParts(message, previous, target);
  // A breakpoint can only be set on a part, and never on empty text.
  const needsParts = target.cacheControl !== undefined;
  const items = results.map(({ callId, content }): Item => {
    const text = content as string;
    return {
      role: "tool",
      tool_call_id: callId,
      content: needsParts ? [{ type: "text", text: text || "(empty)" }] : text,
    };
  });
  const [first] = parts;
  if (!first) return items;
  const isPlain = first.type === "text" && parts.length === 1 && !needsParts;
  return [...items, { role: "user", content: isPlain ? first.text : parts.map(fromPart) }];
}

function fromPart(part: Part): ChatCompletionContentPart {
  if (part.type === "text") return { type: "text", text: part.text };
  if (part.mediaType.startsWith("image/")) return { type: "image_url", image_url: { url: dataUrl(part) } };
  if (part.mediaType.startsWith("audio/")) {
    return {
      type: "input_audio",
      input_audio: { data: part.data, format: part.mediaType.includes("wav") ? "wav" : "mp3" },
    };
  }
  return { type: "file", file: { filename: part.filename ?? "document.pdf", file_data: dataUrl(part) } };
}

function fromAssistant(message: Message, target: Target): Item[] {
  const blocks = assistantBlocks(message, target, () => false);
  if (blocks.length === 0) return [];
  const text = blocks.map((block) => (block.type === "text" ? block.text : "")).join("");
  const calls = blocks.filter((block) => block.type === "tool_use");
  const thoughts = blocks.filter((block) => block.type === "thinking");
  return [
    {
      role: "assistant",
      content: text || null,
      tool_calls: calls.length > 0 ? calls.map((call, index) => fromCall(call, index, target)) : undefined,
      ...reasoningFields(thoughts, text, target),
    },
  ];
}

function fromCall(
  { id, name, input, providerMetadata }: ToolUseContent,
  index: number,
  { origin, rules }: Target,
) {
  const isGemini = rules.callSignatures && !rules.relaysCacheControl;
  const own = isGemini
    ? findText(providerMetadata, "thoughtSignature")
    : providerMetadata?.[origin]?.thoughtSignature;
  // Of calls made together, only the first is signed.
  const isOwed = isGemini && index === 0 && rules.callSignatures === "required";
  const signature = own ?? (isOwed ? NO_SIGNATURE : undefined);
  return {
    id,
    type: "function" as const,
    function: { name, arguments: JSON.stringify(input) },
    extra_content: signature && { google: { thought_signature: signature } },
  };
}

function reasoningFields(thoughts: ThinkingContent[], text: string, { origin, rules }: Target): object {
  const own = thoughts.map((block): ReasoningData => block.providerMetadata?.[origin] ?? {});
  const details = own.flatMap((data) => data.details ?? []);
  if (details.length > 0) return { reasoning_details: details };

  const field = own[0]?.field ?? rules.reasoningField;
  const reasoning = thoughts.map(({ thinking }) => thinking).join("");
  if (!field || !reasoning) return {};
  if (field !== "content") return { [field]: reasoning };
  const thinking = { type: "thinking", thinking: [{ type: "text", text: reasoning }] };
  return { content: text ? [thinking, { type: "text", text }] : [thinking] };
}
