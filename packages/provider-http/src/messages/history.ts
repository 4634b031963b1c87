import type Anthropic from "@anthropic-ai/sdk";
import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { assistantBlocks, type OutgoingResult, type Part, userParts } from "@vellumai/provider-kit";
import type { Target } from "../protocol.js";

type Param = Anthropic.ContentBlockParam;
type Shown = Anthropic.TextBlockParam | Anthropic.ImageBlockParam | Anthropic.DocumentBlockParam;

export function itemsOf(
  message: Message,
  previous: Message | undefined,
  target: Target,
): Anthropic.MessageParam[] {
  let content: Param[];
  if (message.role === "assistant") {
    content = assistantBlocks(message, target, (block) => wireFields(block) !== undefined).map(fromAssistant);
  } else {
    const { results, parts } = userParts(message, previous, target);
    content = [...results.map(fromResult), ...parts.map(fromPart)];
  }
  return content.length > 0 ? [{ role: message.role, content }] : [];
}

/** The fields that the server sent with a block, and that ours have no place for. */
function wireFields(block: ContentBlock | Part): object | undefined {
  return block.providerMetadata?.anthropic?.fields as object | undefined;
}

function fromPart(part: Part): Shown {
  if (part.type === "text") return { type: "text", text: part.text };
  const source = { type: "base64", media_type: part.mediaType, data: part.data };
  if (part.mediaType.startsWith("image/"))
    return { type: "image", source: source as Anthropic.Base64ImageSource };
  return { type: "document", source: source as Anthropic.Base64PDFSource, title: part.filename };
}

function fromResult({ callId, content, isError }: OutgoingResult): Anthropic.ToolResultBlockParam {
  return {
    type: "tool_result",
    tool_use_id: callId,
    content: typeof content === "string" ? content : content.map(fromPart),
    is_error: isError || undefined,
  };
}

function fromAssistant(block: ContentBlock | Part): Param {
  const fields = wireFields(block);
  switch (block.type) {
    case "text":
      return { type: "text", text: block.text, ...fields };
    case "thinking":
      return { type: "thinking", thinking: block.thinking, signature: block.signature };
    case "redacted_thinking":
      return { type: "redacted_thinking", data: block.data };
    case "tool_use":
    case "server_tool_use":
      return { type: block.type, id: block.id, name: block.name, input: block.input, ...fields } as Param;
    case "web_search_tool_result":
      return { type: block.type, tool_use_id: block.tool_use_id, content: block.content, ...fields } as Param;
    default:
      return fields as Param;
  }
}
