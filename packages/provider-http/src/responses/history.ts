import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { assistantBlocks, type Part, userParts } from "@vellumai/provider-kit";
import type { Responses } from "openai/resources";
import { dataUrl } from "../openai.js";
import type { Target } from "../protocol.js";

type Item = Responses.ResponseInputItem;

/** What a block remembers of its item, under `openai`. The names are the AI SDK's, so either provider reads them. */
export interface ItemData {
  itemId?: string;
  phase?: Responses.ResponseOutputMessage["phase"];
  reasoningEncryptedContent?: string;
  /** True if the text is the reasoning itself, as open models give it, and not a summary. */
  isVerbatim?: boolean;
  /** True for the call of a tool that OpenAI ran, whose `input` is the whole item. */
  isItem?: boolean;
}

export function itemsOf(message: Message, previous: Message | undefined, target: Target): Item[] {
  if (message.role === "assistant") {
    return assistantBlocks(message, target, (block) => dataOf(block).isItem === true).flatMap(fromAssistant);
  }
  const { results, parts } = userParts(message, previous, target);
  const items = results.map(
    ({ callId, content }): Item => ({
      type: "function_call_output",
      call_id: callId,
      output: content as string,
    }),
  );
  return parts.length > 0 ? [...items, { role: "user", content: parts.map(fromPart) }] : items;
}

function dataOf(block: ContentBlock | Part): ItemData {
  return block.providerMetadata?.openai ?? {};
}

function fromPart(part: Part): Responses.ResponseInputContent {
  if (part.type === "text") return { type: "input_text", text: part.text };
  if (part.mediaType.startsWith("image/"))
    return { type: "input_image", image_url: dataUrl(part), detail: "auto" };
  return { type: "input_file", filename: part.filename ?? "document.pdf", file_data: dataUrl(part) };
}

function fromAssistant(block: ContentBlock | Part): Item[] {
  const { itemId: id, phase, reasoningEncryptedContent, isVerbatim } = dataOf(block);
  switch (block.type) {
    case "text": {
      if (id === undefined) return [{ type: "message", role: "assistant", content: block.text, phase }];
      const content = [{ type: "output_text" as const, text: block.text, annotations: [] }];
      return [{ type: "message", id, role: "assistant", status: "completed", content, phase }];
    }
    case "thinking": {
      // Reasoning that another API wrote has no place here.
      if (id === undefined) return [];
      const { thinking: text } = block;
      const summary = text && !isVerbatim ? [{ type: "summary_text" as const, text }] : [];
      const content = isVerbatim ? [{ type: "reasoning_text" as const, text }] : undefined;
      return [{ type: "reasoning", id, summary, content, encrypted_content: reasoningEncryptedContent }];
    }
    case "tool_use":
      return [
        {
          type: "function_call",
          id,
          call_id: block.id,
          name: block.name,
          arguments: JSON.stringify(block.input),
        },
      ];
    case "server_tool_use":
      return [{ type: block.name, id: block.id, ...block.input } as Item];
    default:
      return [];
  }
}
