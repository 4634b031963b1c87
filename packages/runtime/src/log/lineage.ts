import type { ContentBlock, Message } from "@vellumai/plugin-api";
import { thaw } from "./plain.js";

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
  const placed: PlacedMark[] = [];
  for (const [at, message] of messages.entries()) {
    const marks = typeof message === "number" ? [] : message.content.map((block) => markOf(block));
    for (const [position, mark] of marks.entries()) if (mark) placed.push([at, position, mark]);
  }
  return placed;
}

/** For a hook's copy of a block, and for the block that the copy became: the one that it was copied from. */
const sources = new WeakMap<ContentBlock, ContentBlock>();

/** For each message, the copies of its blocks as a hook was given them. */
export type Copies = readonly (readonly ContentBlock[])[];

/** A deep, writable copy of sealed messages. By `copies`, its blocks are known again however they are edited or moved. */
export function thawMessages(messages: readonly Message[]): { draft: Message[]; copies: Copies } {
  const copies = messages.map(({ content }) => content.map(thaw));
  const draft = copies.map((blocks, at) => ({ role: (messages[at] as Message).role, content: [...blocks] }));
  return { draft, copies };
}

/** Only for the blocks of a message that a hook changed: for a whole history, it costs more than the copying. */
export function noteSource(copy: ContentBlock, source: ContentBlock | undefined): void {
  if (source) sources.set(copy, source);
}

export function sourceOf(copy: ContentBlock): ContentBlock | undefined {
  return sources.get(copy);
}

/**
 * The marks of the blocks that stand where `old` stood. A block that was kept or edited in place keeps its
 * mark. Any other was added, unless it may have replaced one that is gone: then it takes that one's mark, so
 * that a wrong guess can make compaction keep too much, but never lose the user's words.
 */
export function inheritMarks(old: readonly Message[], fresh: readonly Message[], markOf: MarkOf): MarkOf {
  const homes = new Map(old.flatMap((message) => message.content.map((block) => [block, message] as const)));
  const gone = new Set(homes.keys());
  const origins = new Map<ContentBlock, ContentBlock>();
  const trace = (originOf: (block: ContentBlock) => ContentBlock | undefined): void => {
    for (const block of fresh.flatMap(({ content }) => content)) {
      const origin = origins.has(block) ? undefined : originOf(block);
      if (origin && gone.delete(origin)) origins.set(block, origin);
    }
  };
  trace((block) => (gone.has(block) ? block : sources.get(block)));
  const byContent = new Map([...gone].map((block) => [JSON.stringify(block), block]));
  if (gone.size > 0) trace((block) => byContent.get(JSON.stringify(block)));

  const marks = new Map<ContentBlock, Mark | undefined>();
  for (const role of ["user", "assistant"]) {
    const before = old.filter((message) => message.role === role);
    const after = fresh.filter((message) => message.role === role);
    const growth = after.length - before.length;
    for (const [at, { content }] of after.entries()) {
      const known = content.flatMap((block) => homes.get(origins.get(block) as ContentBlock) ?? []);
      // A message of new blocks alone may be any old one that adding or dropping messages could bring here.
      const possible = before.slice(Math.max(0, at - Math.max(growth, 0)), at + 1 + Math.max(-growth, 0));
      const replaced = (known.length > 0 ? known : possible)
        .flatMap((message) => message.content)
        .filter((block) => gone.has(block) && !isPartOfRound(block));
      const inherited = strongest(replaced.map(markOf));
      for (const block of content) {
        const origin = origins.get(block);
        marks.set(block, origin ? markOf(origin) : isPartOfRound(block) ? undefined : inherited);
        // What a redactor removed is not kept alive by what it left.
        sources.delete(block);
      }
    }
  }
  return (block) => marks.get(block);
}

function strongest(marks: readonly (Mark | undefined)[]): Mark | undefined {
  if (marks.includes("request")) return "request";
  return marks.every((mark) => mark === "injected") ? "injected" : undefined;
}

/** Dropping one of these alone would break a pair. */
function isPartOfRound(block: ContentBlock): boolean {
  return block.type === "tool_use" || block.type === "tool_result";
}
