import type { ContentBlock, Message } from "@vellumai/plugin-api";
import type { Mark, PlacedMark, SpliceEntry } from "./entries.js";
import { isPartOfRound, traceBlocks } from "./lineage.js";
import { withBlocks } from "./message.js";
import { commonEnds } from "./seal.js";

export type Splice = Pick<SpliceEntry, "start" | "deleteCount" | "insert" | "marks">;
export type MarkOf = (block: ContentBlock) => Mark | undefined;

/** The smallest record of how `before` became `after`, or null if it did not change. */
export function spliceBetween(
  before: readonly Message[],
  after: readonly Message[],
  markOf: MarkOf,
): Splice | null {
  const { head, tail } = commonEnds(after, before);
  const removed = before.slice(head, before.length - tail);
  const added = after.slice(head, after.length - tail);
  if (removed.length === 0 && added.length === 0) return null;

  const indexes = new Map(removed.map((message, offset) => [message, head + offset]));
  const kept = new Set(added);
  const fresh = added.filter((message) => !indexes.has(message));
  const origins = traceBlocks(
    removed.filter((message) => !kept.has(message)),
    fresh,
    markOf,
  );
  // Marks go by identity, and an added block may be one that also stands elsewhere in the history.
  const own = (block: ContentBlock): ContentBlock =>
    origins.has(block) ? block : Object.freeze({ ...block });
  const insert = added.map(
    (message) => indexes.get(message) ?? withBlocks(message, message.content.map(own))[0] ?? message,
  );
  const marks = placeMarks(insert, (block) => {
    const origin = origins.get(block);
    if (origin) return markOf(origin);
    return isPartOfRound(block) ? undefined : "injected";
  });
  return { start: head, deleteCount: removed.length, insert, marks };
}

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
