import { Column } from "../ranking/column.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { NearestWords } from "../ranking/meaning.js";
import { rarity } from "../ranking/query.js";
import { average, distance } from "./arithmetic.js";
import type { Embedding } from "./model.js";

/** A longer query is about too many things for one passage to answer each. */
const MAX_QUERY_WORDS = 16;
/** How many memories share one column, so that growing it never copies much. */
const PAGE = 1_024;

type Page = { readonly words: Column; end: number };

/**
 * The vectors of each memory's words, by document number. "Cello" is near to "instruments" even in a text
 * whose own vector is mostly about something else.
 */
export class WordTable {
  readonly #pages: Page[] = [];
  readonly #starts = new Column();
  readonly #ends = new Column();
  bytes = 0;

  /** `unrelated` has the words of texts about nobody. */
  constructor(private readonly unrelated: readonly Int32Array[]) {}

  set(doc: Doc, words: Int32Array): void {
    const page = this.#pageOf(doc);
    this.#starts.set(doc, page.end);
    for (const integer of words) page.words.set(page.end++, integer);
    this.#ends.set(doc, page.end);
    this.bytes += words.byteLength;
  }

  /** Undefined if the model gives no words, or the query has none or too many. */
  compare({ words, terms = [] }: Embedding, corpus: Corpus): NearestWords | undefined {
    if (terms.length === 0 || terms.length > MAX_QUERY_WORDS) return undefined;
    const width = words.length / terms.length;
    const asked = terms.map((term, i) => ({
      weight: rarity(corpus, corpus.postings.countOf(term)),
      signs: words.slice(i * width, (i + 1) * width),
    }));
    const total = asked.reduce((sum, { weight }) => sum + weight, 0);
    const floor = average(asked.flatMap(({ signs }) => this.unrelated.map((other) => nearest(signs, other))));
    return (doc) => {
      const own = this.#pageOf(doc).words.view(this.#starts.get(doc), this.#ends.get(doc));
      return asked.map(
        ({ signs, weight }) => ((weight / total) * (nearest(signs, own) - floor)) / (1 - floor),
      );
    };
  }

  #pageOf(doc: Doc): Page {
    while (this.#pages.length * PAGE <= doc) this.#pages.push({ words: new Column(), end: 0 });
    return this.#pages[Math.floor(doc / PAGE)] as Page;
  }
}

/** The cosine of the nearest word. The share of signs that differ estimates the angle. */
function nearest(signs: Int32Array, words: Int32Array): number {
  const bits = 32 * signs.length;
  let least = bits / 2;
  for (let at = 0; at < words.length; at += signs.length) least = Math.min(least, distance(signs, words, at));
  return Math.cos((Math.PI * least) / bits);
}
