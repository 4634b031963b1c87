import type { ContentBlock } from "@vellumai/plugin-api";
import * as z from "zod/mini";
import { assertShape, objectShape, within } from "../errors/shape.js";

const text = z.string();
const quoteOf = z.optional(objectShape);
const source = z.discriminatedUnion("type", [
  z.object({ type: z.literal("base64"), media_type: text, data: text }),
  z.object({ type: z.literal("workspace_ref"), media_type: text, attachmentId: text, sizeBytes: z.number() }),
]);
const call = z.object({ id: text, name: text, input: objectShape, unparsedInput: z.optional(text) });

const SHAPES = new Map<string, z.ZodMiniType>([
  ["text", z.object({ text, quoteOf })],
  ["thinking", z.object({ thinking: text, signature: text })],
  ["redacted_thinking", z.object({ data: text })],
  ["image", z.object({ source })],
  ["file", z.object({ source, extracted_text: z.optional(text) })],
  ["tool_use", call],
  ["server_tool_use", call],
  [
    "tool_result",
    z.object({
      tool_use_id: text,
      content: text,
      quoteOf,
      is_error: z.optional(z.boolean()),
      contentBlocks: z.optional(z.array(z.unknown())),
    }),
  ],
  ["web_search_tool_result", z.object({ tool_use_id: text })],
  ["ui_surface", z.object({ surfaceId: text, surfaceType: text })],
]);

const anyBlock = z.object({ type: text });

/** Unknown types and extra keys pass, so that a newer plugin's blocks survive. */
export function assertBlock(block: ContentBlock): void {
  assertShape(SHAPES.get(block?.type) ?? anyBlock, block);
  if (block.type !== "tool_result" || !block.contentBlocks) return;
  for (const [index, inner] of block.contentBlocks.entries()) {
    within("contentBlocks", () => within(index, () => assertBlock(inner)));
  }
}
