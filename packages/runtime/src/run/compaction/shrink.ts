import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { headOf, textBlock, textOf } from "../../log/blocks.js";
import { factsOf } from "../../log/message.js";
import { deepFreeze } from "../../log/plain.js";

const MAX_RESULT_CHARS = 4_000;
/** Leaves room for the notice, so that a result is never cut twice. */
const KEPT_RESULT_CHARS = 3_800;

/**
 * Where the verbatim tail starts: as early as `tokens` allows, but at `latest` or before, and never
 * between a call and its result.
 */
export function findCut(messages: readonly Message[], tokens: number, latest: number): number {
  let cut = messages.length;
  let size = 0;
  for (let index = messages.length - 1; index >= 0; index--) {
    const facts = factsOf(messages[index] as Message);
    size += facts.tokens;
    if (size > tokens && cut <= latest) break;
    if (facts.resultIds.length === 0) cut = index;
  }
  return cut;
}

export function cutToolResult(block: ContentBlock): ContentBlock {
  if (block.type !== "tool_result") return block;
  const extra = block.contentBlocks ?? [];
  const text = textOf([{ type: "text", text: block.content }, ...extra], "\n");
  if (text.length <= MAX_RESULT_CHARS) return block;
  const kept = headOf(text, KEPT_RESULT_CHARS);
  return deepFreeze({
    ...block,
    content: `${kept}\n[${text.length - kept.length} more characters were cut to fit the context window.]`,
    ...(block.contentBlocks && { contentBlocks: extra.filter(({ type }) => type !== "text") }),
  });
}

export function stubMedia(block: ContentBlock): ContentBlock {
  if (block.type === "image" || block.type === "file") {
    const { filename, media_type } = block.source;
    return textBlock(
      `[The ${block.type} ${JSON.stringify(filename ?? media_type)} was removed to fit the context window.]`,
    );
  }
  if (block.type !== "tool_result" || !block.contentBlocks?.some((inner) => stubMedia(inner) !== inner)) {
    return block;
  }
  return deepFreeze({ ...block, contentBlocks: block.contentBlocks.map(stubMedia) });
}
