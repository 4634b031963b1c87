import { setImmediate } from "node:timers/promises";
import { Mutex } from "async-mutex";
import type { Background } from "../background.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { Similarity } from "../ranking/meaning.js";
import { inFirstPerson } from "../ranking/query.js";
import { type IndexedMemory, isOwnerGone } from "../storage/records.js";
import type { SyncedIndex } from "../storage/synced-index.js";
import type { Embedding, Model } from "./model.js";
import type { Redact } from "./redact.js";
import { VectorTable } from "./vector-table.js";

const BATCH = 64;
const PAGE = 500;
const MAX_FAILURES = 5;

/** In base64. Those of a model that gives no words may lack them. */
type Stored = [model: string, vector: string, words?: string];
type Missing = { readonly doc: Doc; failures: number };

/** The embeddings of one corpus, made in the background and stored, so that each is paid for once. */
export class Vectors {
  /** Undefined until the stored vectors have been read. */
  table: VectorTable | undefined;
  private readonly corpus: Corpus<IndexedMemory>;
  readonly #mutex = new Mutex();
  /** The next to embed is last. */
  #missing: Missing[] = [];
  /** How many documents have been looked at for `#missing`. */
  #listed = 0;
  /** Settles when the work under way is done, or has taken too long to wait for. */
  #patience: Promise<void> | undefined;

  constructor(
    private readonly synced: SyncedIndex,
    private readonly model: Model,
    private readonly background: Background,
    private readonly redact: Redact = async (text) => text,
  ) {
    this.corpus = synced.index.corpus;
  }

  /** How near the memories are to each query; nothing if the embedder cannot say in time. */
  async compare(texts: readonly string[]): Promise<Map<string, Similarity>> {
    const { corpus, model, background } = this;
    if (!this.#mutex.isLocked()) {
      const filled = background.run("store embeddings", () => this.fill());
      this.#patience = background.within(model.uses.queries.timeoutMs, () => filled).catch(() => {});
    }
    const queries = texts.filter((text) => model.canRead(text));
    const asked = queries.map((query) => inFirstPerson(corpus, query));
    const [vectors] = await Promise.all([model.embed("queries", asked), this.#patience]);
    const { table } = this;
    return new Map(
      table && vectors.map((vector, i) => [queries[i] as string, table.compare(vector, corpus)]),
    );
  }

  /** Embeds every memory that has no vector, newest first, until the embedder fails. Gives how many are left. */
  fill(onProgress?: (left: number) => void): Promise<number> {
    return this.#mutex.runExclusive(async () => {
      this.table ??= await this.#load();
      const { table } = this;
      if (!table) return this.corpus.size;
      for (let batch = this.#nextBatch(table); batch.length > 0; batch = this.#nextBatch(table)) {
        await this.#embed(table, batch);
        onProgress?.(this.#missing.length);
        await setImmediate();
      }
      return this.#missing.length;
    });
  }

  /** Those of another model are left to be overwritten. */
  async #load(): Promise<VectorTable | undefined> {
    const probes = await this.model.probes();
    if (!probes[0]) return undefined;
    const [{ store }, table] = [this.synced, new VectorTable(probes)];
    const orphans: string[] = [];
    for await (const { key, value } of store.scan(store.vectors, undefined, PAGE)) {
      const [id, [model, ...parts]] = [key.slice(store.vectors.length), value as Stored];
      const [doc, embedding] = [this.corpus.docOf(id), decode(...parts)];
      if (!doc) orphans.push(id);
      else if (model === this.model.id && embedding.vector.length === probes[0].vector.length)
        table.set(doc, embedding);
    }
    await this.#eraseIfGone(orphans);
    return table;
  }

  /** Those of a failed call go last and alone, so that a text which is refused blocks no other. */
  #nextBatch(table: VectorTable): Missing[] {
    // A corpus that was rebuilt no longer hears what is erased.
    const isOver = this.corpus !== this.synced.index.corpus || this.background.signal.aborted;
    if (isOver || this.model.isResting("memories")) return [];
    while (this.#listed < this.corpus.count) {
      const doc = ++this.#listed;
      if (this.corpus.episode.get(doc) && !table.has(doc)) this.#missing.push({ doc, failures: 0 });
    }
    const untried = this.#missing.slice(-BATCH).filter(({ failures }) => failures === 0).length;
    const isSpent = (this.#missing.at(-1)?.failures ?? 0) >= MAX_FAILURES;
    return isSpent ? [] : this.#missing.splice(-Math.max(1, untried));
  }

  async #embed(table: VectorTable, batch: readonly Missing[]): Promise<void> {
    const { store } = this.synced;
    const memories = batch.flatMap(({ doc }) => this.corpus.memoryOf(doc) ?? []);
    const made = await Promise.all(memories.map(({ text }) => this.redact(text))).then(
      (texts) => this.model.embed("memories", texts),
      () => [],
    );
    if (made.length < memories.length) {
      for (const missing of batch) missing.failures++;
      this.#missing = [...this.#missing, ...batch].sort((a, b) => b.failures - a.failures);
      return;
    }
    await this.synced.refresh();
    const writes = memories.flatMap(({ id, tiedTo, turnId }, i) => {
      const doc = this.corpus.docOf(id);
      if (!doc || !this.synced.index.corpus.docOf(id)) return [];
      const embedding = made[i] as Embedding;
      table.set(doc, embedding);
      const value = [this.model.id, ...encode(embedding)];
      return store.putWithTurn(store.vectors + id, value, tiedTo, turnId);
    });
    try {
      await store.values.write([...new Map(writes.map((write) => [write.key, write])).values()]);
    } catch (error) {
      if (!isOwnerGone(error)) throw error;
    }
    await this.#eraseIfGone(memories.map(({ id }) => id));
  }

  /** Another process may forget a memory just before its vector is stored. */
  async #eraseIfGone(ids: readonly string[]): Promise<void> {
    const { synced } = this;
    await synced.refresh();
    const gone = ids.filter((id) => !synced.index.corpus.get(id));
    if (gone.length === 0) return;
    await synced.store.values.write(gone.map((id) => ({ key: synced.store.vectors + id, value: undefined })));
  }
}

function encode({ vector, words }: Embedding): string[] {
  return [vector, words].map(({ buffer }) => Buffer.from(buffer).toString("base64"));
}

function decode(vector: string, words = ""): Embedding {
  const bytesOf = (text: string): Int8Array => new Int8Array(Buffer.from(text, "base64"));
  return { vector: bytesOf(vector), words: new Int32Array(bytesOf(words).buffer) };
}
