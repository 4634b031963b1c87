import type { ContentBlock, Message, ToolResultContent } from "@vellumai/plugin-api";
import { factsOf, fieldCount, USUAL_FIELDS } from "./message.js";
import { same, thaw } from "./plain.js";

// A hook that opens the history pays for one copy of it and one comparison. For the usual blocks, naming
// their fields makes both four times as fast as the general walk.

/** A deep, writable copy of sealed messages. */
export function thawMessages(messages: readonly Message[]): Message[] {
  const drafts = [...messages];
  for (let index = 0; index < drafts.length; index++) drafts[index] = thawMessage(drafts[index] as Message);
  return drafts;
}

function thawMessage(message: Message): Message {
  if (!factsOf(message).isUsual) return thaw(message);
  const { role, content } = message;
  if (content.length === 1) return { role, content: [thawUsual(content[0] as ContentBlock)] };
  const blocks = new Array<ContentBlock>(content.length);
  for (let index = 0; index < content.length; index++) {
    blocks[index] = thawUsual(content[index] as ContentBlock);
  }
  return { role, content: blocks };
}

function thawUsual(block: ContentBlock): ContentBlock {
  if (block.type === "text") return { type: "text", text: block.text };
  if (block.type === "tool_use") {
    return { type: "tool_use", id: block.id, name: block.name, input: thaw(block.input) };
  }
  const { tool_use_id, content } = block as ToolResultContent;
  return { type: "tool_result", tool_use_id, content };
}

/** Whether a draft, which may be anything, still equals the sealed message. */
export function isUnchanged(draft: unknown, message: Message): boolean {
  if (draft === message) return true;
  const { content } = message;
  const blocks = (draft as Message | null | undefined)?.content;
  if (
    !Array.isArray(blocks) ||
    blocks.length !== content.length ||
    (draft as Message).role !== message.role
  ) {
    return false;
  }
  if (!factsOf(message).isUsual) return same(blocks, content);
  for (let index = 0; index < content.length; index++) {
    if (!isSameUsual(blocks[index] as never, content[index] as ContentBlock)) return false;
  }
  return true;
}

function isSameUsual(draft: Record<string, unknown> | null | undefined, block: ContentBlock): boolean {
  if (draft?.type !== block.type) return false;
  if (block.type === "text") return draft.text === block.text && fieldCount(draft) === USUAL_FIELDS.text;
  if (block.type === "tool_use") {
    const isSameCall = draft.id === block.id && draft.name === block.name && same(draft.input, block.input);
    return isSameCall && fieldCount(draft) === USUAL_FIELDS.tool_use;
  }
  const { tool_use_id, content } = block as ToolResultContent;
  return (
    draft.tool_use_id === tool_use_id &&
    draft.content === content &&
    fieldCount(draft) === USUAL_FIELDS.tool_result
  );
}
