import type { Background } from "../background.js";
import type { Embedder } from "../types.js";

/** Short enough for the input limit of small models. */
const MAX_CHARACTERS = /^.{0,2000}/su;
const REST_MS = 30_000;

/** Gives up on `work` when the signal aborts or the time is up, even if `work` ignores its signal. */
export async function within<Result>(
  ms: number,
  signal: AbortSignal,
  work: (signal: AbortSignal) => PromiseLike<Result>,
): Promise<Result> {
  signal.throwIfAborted();
  const limit = new AbortController();
  const stop = (): void => limit.abort(new DOMException("The embedder took too long.", "TimeoutError"));
  const timer = setTimeout(stop, ms);
  signal.addEventListener("abort", stop);
  try {
    return await new Promise<Result>((resolve, reject) => {
      limit.signal.addEventListener("abort", () => reject(limit.signal.reason));
      Promise.resolve(work(limit.signal)).then(resolve, reject);
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener("abort", stop);
  }
}

/** One use of an embedder. After a failure it rests, so that an outage delays one turn and not each one. */
export class Embedding {
  readonly model: string;
  readonly #embedder: Embedder;
  readonly #background: Background;
  #restsUntil = 0;

  constructor(embedder: Embedder, background: Background) {
    this.model = `${embedder.provider}/${embedder.modelId}`;
    this.#embedder = embedder;
    this.#background = background;
  }

  get isResting(): boolean {
    return Date.now() < this.#restsUntil;
  }

  /** Vectors for as many of the first texts as one call takes; none if the call fails. */
  async embed(texts: readonly string[], timeoutMs: number): Promise<Int8Array[]> {
    if (this.isResting) return [];
    try {
      return await within(timeoutMs, this.#background.signal, async (abortSignal) => {
        const most = (await this.#embedder.maxEmbeddingsPerCall) || texts.length;
        const values = texts.slice(0, most).map((text) => MAX_CHARACTERS.exec(text)?.[0] ?? "");
        const { embeddings } = await this.#embedder.doEmbed({ values, abortSignal });
        if (embeddings.length !== values.length) throw new RangeError("The embedder skipped a text.");
        return embeddings.map(quantize);
      });
    } catch (error) {
      this.#restsUntil = Date.now() + REST_MS;
      this.#background.warn("use the embedder", error);
      return [];
    }
  }
}

/** One byte a dimension. Only the direction matters. */
function quantize(vector: readonly number[]): Int8Array {
  const largest = vector.reduce((most, value) => Math.max(most, Math.abs(value)), 0);
  if (!Number.isFinite(largest)) throw new RangeError("The embedder gave a vector that is not numbers.");
  return Int8Array.from(vector, (value) => Math.round((127 * value) / largest));
}

export function cosine(a: Int8Array, b: Int8Array): number {
  if (a.length !== b.length) return 0;
  let product = 0;
  let aSquared = 0;
  let bSquared = 0;
  for (let i = 0; i < a.length; i++) {
    const x = a[i] as number;
    const y = b[i] as number;
    product += x * y;
    aSquared += x * x;
    bSquared += y * y;
  }
  return product / Math.sqrt(aSquared * bSquared) || 0;
}
