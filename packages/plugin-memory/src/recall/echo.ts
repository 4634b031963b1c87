import type { RunScope } from "@vellumai/plugin-api";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { IndexedMemory } from "../storage/records.js";
import { analyze } from "../text/analyze.js";
import { isComparable, statementsIn, Wording } from "../text/wording.js";
import { quotedIn } from "./block.js";

/** A turn that has just ended is among the last memories, even if its user runs many at once. */
const RECENT_MEMORIES = 200;
const RECENT_BLOCKS = 3;

/** The turn's reply, if it only repeats what these blocks quote. */
export function echoIn(
  corpus: Corpus<IndexedMemory>,
  { conversationId, turnId }: RunScope,
  blocks: readonly string[],
): Doc<IndexedMemory> | undefined {
  const said = corpus.docs
    .slice(-RECENT_MEMORIES)
    .filter((doc) => doc?.memory.tiedTo === conversationId && doc.memory.turnId === turnId);
  const [prompt, reply] = ["user", "assistant"].map((role) =>
    said.find((doc) => doc?.memory.speaker === role),
  );
  if (!reply || !isComparable(reply.memory.text)) return undefined;
  const { text } = reply.memory;
  const [stated, asked] = [new Wording(statementsIn(text)), new Wording(prompt?.memory.text ?? "").terms];
  // Most replies say something that no other memory does, and then the blocks need not be read.
  if (!stated.echoes(asked, { has: (term) => corpus.postingsOf(term).length > 1 })) return undefined;
  const quoted = blocks.slice(-RECENT_BLOCKS).flatMap(quotedIn);
  return stated.echoes(asked, new Set(quoted.flatMap((each) => analyze(each).terms))) ? reply : undefined;
}
