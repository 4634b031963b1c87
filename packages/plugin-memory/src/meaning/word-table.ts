import { Column } from "../ranking/column.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { NearestWords } from "../ranking/meaning.js";
import { rarity } from "../ranking/query.js";
import { average, distance } from "./arithmetic.js";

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

  /** One word takes `width` integers: its term, and then its signs. `unrelated` has the words of texts about nobody. */
  constructor(
    private readonly width: number,
    private readonly unrelated: readonly Int32Array[],
  ) {}

  set(doc: Doc, words: Int32Array): void {
    const page = this.#pageOf(doc);
    this.#starts.set(doc, page.end);
    for (const integer of words) page.words.set(page.end++, integer);
    this.#ends.set(doc, page.end);
    this.bytes += words.byteLength;
  }

  /** Undefined if the model gives no words, or the query has none or too many. */
  compare(query: Int32Array, corpus: Corpus): NearestWords | undefined {
    const { width, unrelated } = this;
    const length = query.length / width;
    if (length === 0 || length > MAX_QUERY_WORDS) return undefined;
    const asked = Array.from({ length }, (_, i) => ({
      weight: rarity(corpus, corpus.postings.countOf(query[i * width] as number)),
      signs: query.slice(i * width + 1, (i + 1) * width),
    }));
    const total = asked.reduce((sum, { weight }) => sum + weight, 0);
    const floor = average(asked.flatMap(({ signs }) => unrelated.map((words) => nearest(signs, words))));
    return (doc) => {
      const words = this.#pageOf(doc).words.view(this.#starts.get(doc), this.#ends.get(doc));
      return asked.map(
        ({ signs, weight }) => ((weight / total) * (nearest(signs, words) - floor)) / (1 - floor),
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
  for (let at = 1; at < words.length; at += 1 + signs.length)
    least = Math.min(least, distance(signs, words, at));
  return Math.cos((Math.PI * least) / bits);
}
