import type { ContentBlock, Message } from "@vellumai/plugin-api";

/** Where a block came from, unless it is an ordinary part of the conversation. A mark survives edits. */
export type Mark =
  /** The user's message, while its turn lasts. */
  | "request"
  /** Added by a hook. */
  | "injected"
  /** Written by a compaction. */
  | "summary";

export type MarkOf = (block: ContentBlock) => Mark | undefined;

/** A mark as it is stored, by its block's position in a list of messages. */
export type PlacedMark = readonly [message: number, block: number, mark: Mark];

export function placeMarks(messages: readonly (Message | number)[], markOf: MarkOf): PlacedMark[] {
  return messages.flatMap((message, at) =>
    typeof message === "number"
      ? []
      : message.content.flatMap((block, position): PlacedMark[] => {
          const mark = markOf(block);
          return mark ? [[at, position, mark]] : [];
        }),
  );
}
