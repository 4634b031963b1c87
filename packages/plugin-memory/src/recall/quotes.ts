import type { JsonObject } from "@vellumai/plugin-api";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { Memory } from "../types.js";
import { lineFor, wrap } from "./block.js";
import type { Stretch } from "./excerpt.js";

/** What a conversation's log keeps in place of a block of memories: enough to write the same block again. */
export type Quote = {
  readonly memories: readonly (readonly [id: string, ...Stretch])[];
  readonly newest: string | null;
  readonly withIds: boolean;
};

export function isQuote(source: JsonObject): source is Quote {
  return Array.isArray(source.memories) && source.memories.every(Array.isArray);
}

/** `memories` are the quote's, in its order. */
export function blockFor(quote: Quote, memories: readonly Memory[]): string {
  return wrap(
    quote.memories.map(([id, ...stretch], i) =>
      lineFor(memories[i] as Memory, stretch, { withId: quote.withIds, isNewest: id === quote.newest }),
    ),
  );
}

/** Every run asks for every block of its conversation, so each is written once. */
const written = new WeakMap<Corpus, WeakMap<Quote, { numbers: number[]; block: string }>>();

/** The block as it was; null if any of its memories is gone. */
export function restore(corpus: Corpus, quote: Quote): string | null {
  const blocks = written.get(corpus) ?? new WeakMap();
  written.set(corpus, blocks);
  const known = blocks.get(quote);
  if (known?.numbers.every((number: number) => corpus.docs[number])) return known.block;
  const docs = quote.memories.map(([id]) => corpus.get(id));
  if (!docs.every((doc): doc is Doc => doc !== undefined)) return null;
  const block = blockFor(
    quote,
    docs.map(({ memory }) => memory),
  );
  blocks.set(quote, { numbers: docs.map(({ number }) => number), block });
  return block;
}
