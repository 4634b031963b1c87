import type { ContentBlock, Message } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { Malformed, within } from "../errors/errors.js";
import { assertShape, checked, checkInput, objectShape } from "../errors/shape.js";
import { type Copies, noteSource, sourceOf } from "./lineage.js";
import { createMessage, isSameList, isSealed, isSealedList } from "./message.js";
import { frozenCopy, NONE, same } from "./plain.js";

const text = z.string();
const quoteOf = z.optional(objectShape);
const source = z.discriminatedUnion("type", [
  z.object({ type: z.literal("base64"), media_type: text, data: text }),
  z.object({ type: z.literal("workspace_ref"), media_type: text, attachmentId: text, sizeBytes: z.number() }),
]);
const call = z.object({ id: text, name: text, input: objectShape, unparsedInput: z.optional(text) });

const result = z.object({
  tool_use_id: text,
  content: text,
  quoteOf,
  is_error: z.optional(z.boolean()),
  contentBlocks: z.optional(z.array(z.unknown())),
});

const SHAPES = new Map<string, z.ZodMiniType>([
  ["text", z.object({ text, quoteOf })],
  ["thinking", z.object({ thinking: text, signature: text })],
  ["redacted_thinking", z.object({ data: text })],
  ["image", z.object({ source })],
  ["file", z.object({ source, extracted_text: z.optional(text) })],
  ["tool_use", call],
  ["server_tool_use", call],
  ["tool_result", result],
  ["web_search_tool_result", z.object({ tool_use_id: text })],
  ["ui_surface", z.object({ surfaceId: text, surfaceType: text })],
]);

const anyBlock = z.object({ type: text });

/** Unknown types and extra keys pass, so that a newer plugin's blocks survive. */
function assertBlock(block: ContentBlock): void {
  assertShape(SHAPES.get(block?.type) ?? anyBlock, block);
  if (block.type !== "tool_result" || !block.contentBlocks) return;
  for (const [index, inner] of block.contentBlocks.entries()) {
    within("contentBlocks", () => within(index, () => assertBlock(inner)));
  }
}

/** A checked, frozen copy of a block that came from outside. */
export function sealBlock<Block extends ContentBlock>(draft: Block): Block {
  const block = frozenCopy(draft);
  assertBlock(block);
  noteSource(block, sourceOf(draft));
  return block;
}

/** Seals a list of blocks. Those equal to one in `base` are shared, and so is `base` if nothing changed. */
export function sealBlocks(draft: unknown, base: readonly ContentBlock[] = NONE): readonly ContentBlock[] {
  if (!Array.isArray(draft)) throw new Malformed("expected an array of blocks");
  const unused = [...base];
  const blocks = Array.from(draft, (block, index) =>
    within(index, () => {
      const known = unused.findIndex((candidate) => same(block, candidate));
      return known < 0 ? sealBlock(block as ContentBlock) : (unused.splice(known, 1)[0] as ContentBlock);
    }),
  );
  return isSameList(blocks, base) ? base : Object.freeze(blocks);
}

function sealMessage(draft: Partial<Message> | null | undefined, base: Message | undefined): Message {
  const role = draft?.role;
  if (role !== "user" && role !== "assistant")
    throw new Malformed('expected "user" or "assistant"', ["role"]);
  const blocks = within("content", () => sealBlocks(draft?.content, base?.content));
  return base?.role === role && blocks === base.content ? base : createMessage(role, blocks);
}

/** Seals a list of messages, checking and copying only those that `base` does not have. */
export function sealMessages(
  draft: unknown,
  base: readonly Message[] = NONE,
  copies: Copies = NONE,
): readonly Message[] {
  if (!Array.isArray(draft)) throw new Malformed("expected an array of messages");
  if (base.length === 0 && isSealedList(draft)) return draft;
  const { head, tail } = commonEnds(draft, base);
  if (head === draft.length && head === base.length) return base;

  const end = base.length - tail;
  for (let index = head; index < end; index++)
    for (const [at, copy] of copies[index]?.entries() ?? NONE) noteSource(copy, base[index]?.content[at]);
  const messages = [...base.slice(0, head), ...draft.slice(head, draft.length - tail), ...base.slice(end)];
  const takeMoved = indexByContent(base.slice(head, end));
  for (let index = head; index < draft.length - tail; index++) {
    const message: unknown = messages[index];
    if (isSealed(message)) continue;
    const edited = index < end ? base[index] : undefined;
    messages[index] = within(index, () => takeMoved(message) ?? sealMessage(message as Message, edited));
  }
  return isSameList(messages, base) ? base : Object.freeze(messages);
}

/** How many messages two lists share at their start, and how many more at their end. */
export function commonEnds(
  list: readonly unknown[],
  base: readonly Message[],
): Record<"head" | "tail", number> {
  const shorter = Math.min(list.length, base.length);
  let head = 0;
  while (head < shorter && isUnchanged(list[head], base[head] as Message)) head++;
  let tail = 0;
  while (head + tail < shorter && isUnchanged(list.at(-1 - tail), base.at(-1 - tail) as Message)) tail++;
  return { head, tail };
}

/** Whether a draft, which may be anything, still equals the sealed message. */
function isUnchanged(draft: unknown, message: Message): boolean {
  const { role, content } = (draft ?? {}) as Partial<Message>;
  return role === message.role && same(content, message.content);
}

/** Finds a message that was only moved, so that it keeps its identity. Each is found once. */
function indexByContent(messages: readonly Message[]): (draft: unknown) => Message | undefined {
  const byKey = new Map<unknown, Message[]>();
  for (const message of messages) {
    const alike = byKey.get(keyOf(message));
    if (alike) alike.push(message);
    else byKey.set(keyOf(message), [message]);
  }
  return (draft) => {
    const alike = byKey.get(keyOf(draft)) ?? [];
    const found = alike.findIndex((candidate) => isUnchanged(draft, candidate));
    return found < 0 ? undefined : alike.splice(found, 1)[0];
  };
}

function keyOf(message: unknown): unknown {
  const blocks = (message as { content?: Record<string, unknown>[] } | null | undefined)?.content;
  const last = Array.isArray(blocks) ? blocks[blocks.length - 1] : undefined;
  return last?.text ?? last?.id ?? last?.tool_use_id;
}

/** A frozen copy of a caller's plain data. Throws `invalid_input` unless it fits. */
export function copyInput<T>(subject: string, schema: z.ZodMiniType, value: T): T {
  return checked("invalid_input", subject, () => frozenCopy(checkInput(subject, schema, value)));
}
