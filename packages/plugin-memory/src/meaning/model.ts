import type { Background } from "../background.js";
import type { Settings } from "../input.js";
import { analyzeWords } from "../text/analyze.js";
import { wordsIn } from "../text/languages.js";
import type { Embedder } from "../types.js";
import { DEFAULT_MODEL, type Embedded, type Word } from "./local.js";
import { PROBES } from "./probes.js";

/** Short enough for the input limit of small models. */
const MAX_CHARACTERS = /^.{0,2000}/su;
const REST_MS = 30_000;

export interface Embedding {
  readonly vector: Int8Array;
  /** The signs of the vectors of its first words, one after another, without stop words. */
  readonly words: Int32Array;
  /** The term of each of those words. They are not stored, since only a query's are read. */
  readonly terms?: readonly number[];
}

/** Each rests on its own, so that a model too slow for queries, or a text that it refuses, stops only one. */
type Use = "queries" | "memories";

/** One runtime's embedder. After a failure it rests, so that an outage delays one turn and not each one. */
export class Model {
  /** Vectors stored under another are made again. */
  readonly id: string;
  readonly uses: Record<Use, { readonly prefix?: string; readonly timeoutMs: number; restsUntil: number }>;
  #probes: Promise<Embedding[]> | undefined;

  constructor(
    private readonly embedder: Embedder,
    { local, embedTimeoutMs }: Settings,
    private readonly background: Background,
  ) {
    this.id = `${embedder.provider}/${embedder.modelId}${local?.textPrefix ? `/${local.textPrefix}` : ""}`;
    // A local model must first load, or even download.
    this.uses = {
      queries: {
        prefix: local?.queryPrefix,
        timeoutMs: embedTimeoutMs ?? (local ? 5_000 : 500),
        restsUntil: 0,
      },
      memories: { prefix: local?.textPrefix, timeoutMs: local ? 600_000 : 30_000, restsUntil: 0 },
    };
  }

  /** The default model is for English, and makes noise of other scripts. */
  canRead(text: string): boolean {
    const count = (letter: RegExp): number => MAX_CHARACTERS.exec(text)?.[0].match(letter)?.length ?? 0;
    return this.embedder.modelId !== DEFAULT_MODEL || 2 * count(/\p{sc=Latin}/gu) >= count(/\p{L}/gu);
  }

  isResting(use: Use): boolean {
    return Date.now() < this.uses[use].restsUntil;
  }

  /** The vectors of `PROBES`; none if the embedder cannot be reached. */
  async probes(): Promise<Embedding[]> {
    this.#probes ??= this.embed("memories", PROBES);
    const vectors = await this.#probes;
    if (vectors.length === 0) this.#probes = undefined;
    return vectors;
  }

  /** A vector for each text; none if a call fails or the time is up. */
  async embed(use: Use, texts: readonly string[]): Promise<Embedding[]> {
    if (this.isResting(use)) return [];
    const { prefix = "", timeoutMs } = this.uses[use];
    const values = texts.map((text) => prefix + MAX_CHARACTERS.exec(text)?.[0]);
    try {
      return await this.background.within(timeoutMs, (signal) =>
        this.#call(values, wordsIn(prefix).length, signal),
      );
    } catch (error) {
      // One user's text that is refused says nothing of the service, and must not pause it for the others.
      if (![400, 413, 422].includes(Object(error).statusCode))
        this.uses[use].restsUntil = Date.now() + REST_MS;
      this.background.warn("use the embedder", error);
      return [];
    }
  }

  async #call(texts: readonly string[], prefixWords: number, abortSignal: AbortSignal): Promise<Embedding[]> {
    const most = (await this.embedder.maxEmbeddingsPerCall) || texts.length;
    const vectors: Embedding[] = [];
    while (vectors.length < texts.length && !abortSignal.aborted) {
      const values = texts.slice(vectors.length, vectors.length + most);
      const { embeddings, words }: Embedded = await this.embedder.doEmbed({ values, abortSignal });
      if (embeddings.length !== values.length) throw new RangeError("The embedder skipped a text.");
      vectors.push(
        ...embeddings.map((vector, i) => ({
          vector: quantize(vector),
          ...pack(words?.[i]?.slice(prefixWords)),
        })),
      );
    }
    return vectors;
  }
}

function pack(words: readonly Word[] = []): Omit<Embedding, "vector"> {
  const kept = words.flatMap(({ text, signs }) => {
    const [term] = analyzeWords(text).terms;
    return term === undefined ? [] : { term, signs };
  });
  return { words: Int32Array.from(kept.flatMap(({ signs }) => signs)), terms: kept.map(({ term }) => term) };
}

/** One byte a dimension. Only the direction matters. */
function quantize(vector: readonly number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!Number.isFinite(largest)) throw new RangeError("The embedder gave a vector that is not numbers.");
  return new Int8Array(vector.map((value) => Math.round((127 * value) / largest)));
}
