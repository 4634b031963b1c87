import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { inheritMarks } from "./lineage.js";
import { type MarkOf, type PlacedMark, placeMarks } from "./marks.js";
import { withBlocks } from "./message.js";
import { inheritQuote, isQuote } from "./quotes.js";
import { commonEnds } from "./seal.js";

/** One edit of a list of messages. */
export interface Splice {
  readonly start: number;
  readonly deleteCount: number;
  /** A number stands for the message that was at that index. */
  readonly insert: readonly (Message | number)[];
  /** By position in `insert`. */
  readonly marks: readonly PlacedMark[];
}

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
  const replaced = removed.filter((message) => !kept.has(message));
  const changed = added.map((message) => indexes.get(message) ?? message);
  const fresh = changed.filter((message) => typeof message !== "number");
  const inherited = inheritMarks(replaced, fresh, markOf);

  // Marks go by identity, and a new block may be one that also stands elsewhere in the history.
  const known = new Set(replaced.flatMap(({ content }) => content));
  const quotes = [...known].filter(isQuote);
  const own = (block: ContentBlock): ContentBlock =>
    known.has(block) ? block : Object.freeze({ ...inheritQuote(block, quotes) });
  const insert = changed.map((message) =>
    typeof message === "number" ? message : (withBlocks(message, message.content.map(own))[0] ?? message),
  );
  // A quote names its own source, so it is never taken for an ordinary block of the conversation.
  const marks = placeMarks(changed, (block) =>
    block.type === "text" && isQuote(inheritQuote(block, quotes)) ? "injected" : inherited(block),
  );
  return { start: head, deleteCount: removed.length, insert, marks };
}
