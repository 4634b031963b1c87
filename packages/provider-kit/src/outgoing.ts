import type {
  ContentBlock,
  Message,
  ToolResultContent,
  ToolSpec,
  ToolUseContent,
} from "@vellumai/plugin-api";
import { mediaPart, type Part, type Reader } from "./media.js";
import type { Metadata } from "./metadata.js";

/** A tool's result, in a form that the reader takes. */
export interface OutgoingResult {
  readonly callId: string;
  readonly toolName: string;
  readonly isError: boolean;
  /** Parts only where the reader takes media inside a result. */
  readonly content: string | Part[];
  readonly providerMetadata: Metadata;
}

const VISIBLE = /\S/;

/** What is sent of a user message: its results, and then the rest. */
export function userParts(
  message: Message,
  previous: Message | undefined,
  reader: Reader,
): { results: OutgoingResult[]; parts: Part[] } {
  const results: OutgoingResult[] = [];
  const parts: Part[] = [];
  let calls: Map<string, ToolUseContent> | undefined;

  for (const block of message.content) {
    if (block.type !== "tool_result") {
      parts.push(...partsOf(block, reader));
      continue;
    }
    calls ??= new Map(
      previous?.content.filter((call) => call.type === "tool_use").map((call) => [call.id, call]),
    );
    const call = calls.get(block.tool_use_id);
    const callId = call ? idFor(call, reader) : block.tool_use_id;
    const { content, media } = resultContent(block, reader);
    const { is_error: isError = false, providerMetadata } = block;
    results.push({ callId, toolName: call?.name ?? "unknown", isError, content, providerMetadata });
    if (media.length > 0) parts.push({ type: "text", text: `[Attached to tool result ${callId}]` }, ...media);
  }
  return { results, parts };
}

/** What is sent of a reply, with media as parts. Empty if only reasoning would be left, which few take. */
export function assistantBlocks(
  message: Message,
  reader: Reader,
  isOwn: (serverBlock: ContentBlock) => boolean,
): (ContentBlock | Part)[] {
  const isAnthropic = reader.family === "anthropic";
  const kept = message.content.flatMap((block): (ContentBlock | Part)[] => {
    switch (block.type) {
      case "thinking":
        // Anthropic takes only signed thinking, and nobody else can use that.
        return isAnthropic === Boolean(block.signature) ? [block] : [];
      case "redacted_thinking":
        return isAnthropic ? [block] : [];
      case "tool_use":
        return [{ ...block, id: idFor(block, reader) }];
      case "text":
      case "image":
      case "file":
        return partsOf(block, reader).filter(({ type }) => type === "text" || reader.family === "google");
      default:
        // Any other API would take a server tool's call for an unanswered one, and refuse the request.
        return isOwn(block) ? [block] : [];
    }
  });
  return isAnthropic || kept.some(({ type }) => type !== "thinking") ? kept : [];
}

/** By name, since a vendor's cache depends on the order, and plugins may register in any. */
export function orderedTools(tools: readonly ToolSpec[]): ToolSpec[] {
  return tools.toSorted((left, right) => (left.name < right.name ? -1 : 1));
}

function idFor(call: ToolUseContent, { origin }: Reader): string {
  const own = call.providerMetadata?.[origin]?.callId;
  return typeof own === "string" ? own : call.id;
}

function partsOf(block: ContentBlock, reader: Reader): Part[] {
  if (block.type === "image" || block.type === "file") return [mediaPart(block, reader)];
  return block.type === "text" && VISIBLE.test(block.text) ? [block] : [];
}

/** Only Anthropic takes media in a result, and not in a failed one. Other `media` follows the results. */
function resultContent(
  result: ToolResultContent,
  reader: Reader,
): { content: string | Part[]; media: Part[] } {
  const blocks: ContentBlock[] = [{ type: "text", text: result.content }, ...(result.contentBlocks ?? [])];
  const parts = blocks.flatMap((block) => partsOf(block, reader));
  const media = parts.filter((part) => part.type === "media");
  const isAnthropic = reader.family === "anthropic";
  if (media.length > 0 && isAnthropic && !result.is_error) return { content: parts, media: [] };

  const text = parts.flatMap((part) => (part.type === "text" ? [part.text] : [])).join("\n");
  if (!result.is_error) return { content: text, media };
  // OpenAI's protocols have no error flag, so the text has to say it.
  const isFlagged = isAnthropic || /^(error|not run)\b/i.test(text);
  return { content: isFlagged ? text || "Error" : `Error: ${text}`, media };
}
