import type { ContentBlock, Message } from "@vellumai/plugin-api";
import type { Mark, PlacedMark, SpliceEntry } from "./entries.js";
import { same } from "./plain.js";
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
  const insert = added.map((message) => indexes.get(message) ?? message);
  const kept = new Set(added);
  const origins = traceBlocks(
    removed.filter((message) => !kept.has(message)),
    added.filter((message) => !indexes.has(message)),
  );
  const marks = placeMarks(insert, (block) => {
    const origin = origins.get(block);
    return origin ? markOf(origin) : isPartOfRound(block) ? undefined : "injected";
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

/** Dropping one of these alone would break a pair. */
function isPartOfRound(block: ContentBlock): boolean {
  return block.type === "tool_use" || block.type === "tool_result";
}

/** For each new block, the old one that it is, or is an edit of. Blocks with none were added. */
function traceBlocks(old: readonly Message[], fresh: readonly Message[]): Map<ContentBlock, ContentBlock> {
  const origins = new Map<ContentBlock, ContentBlock>();
  const isOneForOne = old.length === fresh.length && old.every(({ role }, at) => role === fresh[at]?.role);
  const groups = isOneForOne
    ? old.map((message, at) => [message.content, (fresh[at] as Message).content] as const)
    : (["user", "assistant"] as const).map((role) => [blocksBy(role, old), blocksBy(role, fresh)] as const);

  for (const [oldBlocks, freshBlocks] of groups) {
    const unclaimed = new Set(oldBlocks);
    for (const block of freshBlocks) if (unclaimed.delete(block)) origins.set(block, block);
    const strangers = freshBlocks.filter((block) => !origins.has(block) && !isPartOfRound(block));
    for (const type of new Set(strangers.map((block) => block.type))) {
      const ofType = (block: ContentBlock): boolean => block.type === type;
      pairEdits([...unclaimed].filter(ofType), strangers.filter(ofType), origins);
    }
  }
  return origins;
}

function blocksBy(role: Message["role"], messages: readonly Message[]): ContentBlock[] {
  return messages.flatMap((message) => (message.role === role ? message.content : []));
}

/** How far ahead the search for a block's counterpart looks, which keeps a large rewrite linear. */
const LOOKAHEAD = 16;

/** Pairs each block of the shorter list with the likest of the longer, keeping their order. */
function pairEdits(
  old: ContentBlock[],
  fresh: ContentBlock[],
  origins: Map<ContentBlock, ContentBlock>,
): void {
  const [shorter, longer] = old.length <= fresh.length ? [old, fresh] : [fresh, old];
  let next = 0;
  for (const [at, block] of shorter.entries()) {
    const spare = longer.length - next - (shorter.length - at);
    const scores = longer
      .slice(next, next + 1 + Math.min(spare, LOOKAHEAD))
      .map((other) => likeness(block, other));
    next += scores.indexOf(Math.max(...scores));
    const match = longer[next++] as ContentBlock;
    if (shorter === old) origins.set(match, block);
    else origins.set(block, match);
  }
}

/** The share of words that two blocks have in common. */
function likeness(left: ContentBlock, right: ContentBlock): number {
  if (same(left, right)) return 2;
  if (left.type !== "text" || right.type !== "text") return 0;
  const [ours, theirs] = [wordsOf(left.text), wordsOf(right.text)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.slice(0, 2_000).toLowerCase().split(/\s+/));
}
