import type { RunScope } from "@vellumai/plugin-api";
import type { Corpus } from "../ranking/corpus.js";
import type { IndexedMemory } from "../storage/records.js";
import { analyze } from "../text/analyze.js";
import { isComparable, Wording, wordingOf } from "../text/wording.js";
import { quotedIn } from "./block.js";
import type { Recalled } from "./quotes.js";

/** A turn that has just ended is among the last memories, even if its user runs many at once. */
const RECENT_MEMORIES = 200;
const RECENT_BLOCKS = 3;
/** The index says what a shorter memory holds. A longer one holds most words, so only its quoted part counts. */
const LONG_BYTES = 3_000;

/** The turn's reply, if it only repeats what these blocks quote. */
export function echoIn(
  corpus: Corpus<IndexedMemory>,
  { conversationId, turnId }: RunScope,
  blocks: readonly Recalled[],
): IndexedMemory | undefined {
  const said = new Map<string, IndexedMemory>();
  for (
    let doc = corpus.count;
    doc > Math.max(0, corpus.count - RECENT_MEMORIES) && !said.has("user");
    doc--
  ) {
    const memory = corpus.memoryOf(doc);
    if (memory?.tiedTo === conversationId && memory.turnId === turnId) said.set(memory.speaker, memory);
  }
  const reply = said.get("assistant");
  if (!reply || !isComparable(reply.text)) return undefined;
  const sources = blocks.slice(-RECENT_BLOCKS).flatMap(({ quote, block }) =>
    quote.memories.map(([id], i) => {
      const doc = corpus.docOf(id);
      if (!doc || corpus.bytes.get(doc) > LONG_BYTES) return new Set(analyze(quotedIn(block)[i] ?? "").terms);
      return { has: (term: number) => corpus.postings.docsOf(term).includes(doc) };
    }),
  );
  const quoted = { has: (term: number) => sources.some((source) => source.has(term)) };
  return wordingOf(reply).echoes(new Wording(said.get("user")?.text ?? ""), quoted) ? reply : undefined;
}
