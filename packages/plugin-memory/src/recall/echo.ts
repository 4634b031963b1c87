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
  const [stated, asked] = [wordingOf(reply.memory), new Wording(prompt?.memory.text ?? "").terms];
  const recent = blocks.slice(-RECENT_BLOCKS);
  // The index shows that most replies say something new, and then the blocks need not be read.
  const docs = recent.flatMap(({ quote }) => quote.memories.map(([id]) => corpus.get(id)));
  const mayHold = (term: number): boolean =>
    docs.some((doc) => !doc || corpus.postingsOf(term).includes(doc.number));
  if (!stated.echoes(asked, { has: mayHold })) return undefined;
  const terms = recent.flatMap(({ block }) => quotedIn(block)).flatMap((text) => analyze(text).terms);
  return stated.echoes(asked, new Set(terms)) ? reply : undefined;
}
