import type { RunScope } from "@vellumai/plugin-api";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { IndexedMemory } from "../storage/records.js";
import { analyze } from "../text/analyze.js";
import { isComparable, Wording, wordingOf } from "../text/wording.js";
import { quotedIn } from "./block.js";
import type { Recalled } from "./quotes.js";

/** A turn that has just ended is among the last memories, even if its user runs many at once. */
const RECENT_MEMORIES = 200;
const RECENT_BLOCKS = 3;
/** The index says what a shorter memory holds. A longer one holds most words, so only its quoted part counts. */
const MANY_TERMS = 300;

/** The turn's reply, if it only repeats what these blocks quote. */
export function echoIn(
  corpus: Corpus<IndexedMemory>,
  { conversationId, turnId }: RunScope,
  blocks: readonly Recalled[],
): Doc<IndexedMemory> | undefined {
  const said = corpus.docs
    .slice(-RECENT_MEMORIES)
    .filter((doc) => doc?.memory.tiedTo === conversationId && doc.memory.turnId === turnId);
  const [prompt, reply] = ["user", "assistant"].map((role) =>
    said.find((doc) => doc?.memory.speaker === role),
  );
  if (!reply || !isComparable(reply.memory.text)) return undefined;
  const sources = blocks.slice(-RECENT_BLOCKS).flatMap(({ quote, block }) =>
    quote.memories.map(([id], i) => {
      const doc = corpus.get(id);
      if (!doc || doc.length > MANY_TERMS) return new Set(analyze(quotedIn(block)[i] ?? "").terms);
      return { has: (term: number) => corpus.postingsOf(term).includes(doc.number) };
    }),
  );
  const quoted = { has: (term: number) => sources.some((source) => source.has(term)) };
  return wordingOf(reply.memory).echoes(new Wording(prompt?.memory.text ?? "").terms, quoted)
    ? reply
    : undefined;
}
