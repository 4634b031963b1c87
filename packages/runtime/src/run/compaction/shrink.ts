import type { ContentBlock } from "@vellumai/plugin-api";
import { headOf, textBlock, textOf } from "../../log/blocks.js";
import { isSameList } from "../../log/message.js";
import { deepFreeze } from "../../log/plain.js";

const MAX_RESULT_CHARS = 4_000;
/** Leaves room for the notice, so that a result is never cut twice. */
const KEPT_RESULT_CHARS = 3_800;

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
    const name = JSON.stringify(filename ?? media_type);
    return textBlock(`[The ${block.type} ${name} was removed to fit the context window.]`);
  }
  if (block.type !== "tool_result" || !block.contentBlocks) return block;
  const contentBlocks = block.contentBlocks.map(stubMedia);
  return isSameList(contentBlocks, block.contentBlocks) ? block : deepFreeze({ ...block, contentBlocks });
}
