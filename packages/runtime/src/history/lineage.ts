import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { textOf } from "./blocks.js";
import { same } from "./plain.js";
import type { MarkOf } from "./splice.js";

/** Dropping one of these alone would break a pair. */
export function isPartOfRound(block: ContentBlock): boolean {
  return block.type === "tool_use" || block.type === "tool_result";
}

type Group = readonly [old: readonly ContentBlock[], fresh: readonly ContentBlock[]];

/** For each new block, the old one that it is, or is an edit of. Blocks with none were added. */
export function traceBlocks(
  old: readonly Message[],
  fresh: readonly Message[],
  markOf: MarkOf,
): Map<ContentBlock, ContentBlock> {
  const origins = new Map<ContentBlock, ContentBlock>();
  for (const [oldBlocks, freshBlocks] of groupsOf(old, fresh, markOf)) {
    const unclaimed = new Set(oldBlocks);
    const claim = (block: ContentBlock, origin: ContentBlock): void => {
      if (unclaimed.delete(origin)) origins.set(block, origin);
    };
    const pairLeftovers = (isWanted: (block: ContentBlock) => boolean): void => {
      const isLeft = (block: ContentBlock): boolean =>
        isWanted(block) && !isPartOfRound(block) && !origins.has(block);
      pairEdits([...unclaimed].filter(isLeft), freshBlocks.filter(isLeft), claim);
    };
    for (const block of freshBlocks) claim(block, block);
    for (const type of new Set(freshBlocks.map((block) => block.type))) {
      pairLeftovers((block) => block.type === type);
    }
    // What is still left may have changed type, as when an image becomes its caption.
    pairLeftovers(() => true);
  }
  return origins;
}

/** Which old blocks each new one may have come from. */
function groupsOf(old: readonly Message[], fresh: readonly Message[], markOf: MarkOf): Group[] {
  if (old.length === fresh.length && old.every(({ role }, at) => role === fresh[at]?.role)) {
    return old.map((message, at) => [message.content, (fresh[at] as Message).content]);
  }
  // The user's request matters most, so it has the first pick: the likest message, or else the last.
  const request = old.find(({ content }) => content.some((block) => markOf(block) === "request"));
  const candidates = request ? fresh.filter(({ role }) => role === "user").slice(-LOOKAHEAD) : [];
  const scores = candidates.map(({ content }) =>
    sharedWords(textOf(content, " "), textOf(request?.content ?? [], " ")),
  );
  const heir = candidates[scores.lastIndexOf(Math.max(...scores))];
  const [oldRest, freshRest] = heir
    ? [old.filter((each) => each !== request), fresh.filter((each) => each !== heir)]
    : [old, fresh];
  const rest = (["user", "assistant"] as const).map(
    (role): Group => [blocksBy(role, oldRest), blocksBy(role, freshRest)],
  );
  return request && heir ? [[request.content, heir.content], ...rest] : rest;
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
  claim: (block: ContentBlock, origin: ContentBlock) => void,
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
    if (shorter === old) claim(match, block);
    else claim(block, match);
  }
}

function likeness(left: ContentBlock, right: ContentBlock): number {
  if (same(left, right)) return 2;
  return left.type === "text" && right.type === "text" ? sharedWords(left.text, right.text) : 0;
}

/** The share of words that two texts have in common. */
function sharedWords(left: string, right: string): number {
  const [ours, theirs] = [wordsOf(left), wordsOf(right)];
  const shared = [...ours].filter((word) => theirs.has(word)).length;
  return shared / (ours.size + theirs.size - shared);
}

function wordsOf(text: string): Set<string> {
  return new Set(text.slice(0, 2_000).toLowerCase().split(/\s+/));
}
