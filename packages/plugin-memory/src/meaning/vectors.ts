import { setImmediate } from "node:timers/promises";
import { Mutex } from "async-mutex";
import type { Background } from "../background.js";
import type { Corpus, Doc } from "../ranking/corpus.js";
import type { Similarity } from "../ranking/meaning.js";
import { inFirstPerson } from "../ranking/query.js";
import { type IndexedMemory, isOwnerGone } from "../storage/records.js";
import type { SyncedIndex } from "../storage/synced-index.js";
import type { Model } from "./model.js";
import { VectorTable } from "./vector-table.js";

const BATCH = 64;
const PAGE = 500;
const MAX_FAILURES = 5;

type Missing = { readonly doc: Doc<IndexedMemory>; failures: number };

/** The embeddings of one corpus, made in the background and stored, so that each is paid for once. */
export class Vectors {
  readonly table: VectorTable = new VectorTable();
  readonly corpus: Corpus<IndexedMemory>;
  readonly #mutex = new Mutex();
  #unrelated: readonly Int8Array[] = [];
  /** The next to embed is last. */
  #missing: Missing[] = [];
  /** How many documents have been looked at for `#missing`; undefined until the stored vectors are read. */
  #listed: number | undefined;
  /** Settles when the work under way is done, or has taken too long to wait for. */
  #patience: Promise<void> | undefined;

  constructor(
    private readonly synced: SyncedIndex,
    private readonly model: Model,
    private readonly background: Background,
  ) {
    this.corpus = synced.index.corpus;
  }

  /** How near the memories are to each query; nothing if the embedder cannot say in time. */
  async compare(queries: readonly string[]): Promise<Map<string, Similarity>> {
    const { corpus, model, background } = this;
    if (!this.#mutex.isLocked()) {
      const filled = background.run("store embeddings", () => this.fill());
      this.#patience = background.within(model.uses.queries.timeoutMs, () => filled).catch(() => {});
    }
    const asked = queries.map((query) => inFirstPerson(corpus, query));
    const [vectors] = await Promise.all([model.embed("queries", asked), this.#patience]);
    if (this.table.bytes === 0) return new Map();
    const isLive = (number: number): boolean => corpus.docs[number] !== undefined;
    return new Map(
      vectors.map((vector, i) => [queries[i] as string, this.table.compare(vector, this.#unrelated, isLive)]),
    );
  }

  /** Embeds every memory that has no vector, newest first, until the embedder fails. Gives how many are left. */
  fill(onProgress?: (left: number) => void): Promise<number> {
    return this.#mutex.runExclusive(async () => {
      this.#unrelated = await this.model.unrelated();
      const dimensions = this.#unrelated[0]?.length;
      if (dimensions === undefined) return this.corpus.size;
      if (this.#listed === undefined) await this.#load(dimensions);
      for (let batch = this.#nextBatch(); batch.length > 0; batch = this.#nextBatch()) {
        await this.#embed(batch);
        onProgress?.(this.#missing.length);
        await setImmediate();
      }
      return this.#missing.length;
    });
  }

  /** Those of another model are left to be overwritten. */
  async #load(dimensions: number): Promise<void> {
    const { values, vectors: prefix } = this.synced.store;
    const orphans: string[] = [];
    for (let after: string | undefined; !this.background.signal.aborted; await setImmediate()) {
      const page = await values.scan({ prefix, after, limit: PAGE });
      for (const { key, value } of page) {
        const [id, [model, data]] = [key.slice(prefix.length), value as [string, string]];
        const [doc, vector] = [this.corpus.get(id), new Int8Array(Buffer.from(data, "base64"))];
        if (!doc) orphans.push(id);
        else if (model === this.model.id && vector.length === dimensions) this.table.set(doc.number, vector);
      }
      if (page.length < PAGE) break;
      after = page.at(-1)?.key;
    }
    await this.#eraseIfGone(orphans);
    this.#listed = 0;
  }

  /** Those of a failed call go last and alone, so that a text which is refused blocks no other. */
  #nextBatch(): Missing[] {
    const { docs } = this.corpus;
    // A corpus that was rebuilt no longer hears what is erased.
    const isOver = this.corpus !== this.synced.index.corpus || this.background.signal.aborted;
    if (isOver || this.model.isResting("memories")) return [];
    for (const doc of docs.slice(this.#listed)) {
      if (doc && !this.table.has(doc.number)) this.#missing.push({ doc, failures: 0 });
    }
    this.#listed = docs.length;
    const untried = this.#missing.slice(-BATCH).filter(({ failures }) => failures === 0).length;
    const isSpent = (this.#missing.at(-1)?.failures ?? 0) >= MAX_FAILURES;
    return isSpent ? [] : this.#missing.splice(-Math.max(1, untried));
  }

  async #embed(batch: readonly Missing[]): Promise<void> {
    const { store } = this.synced;
    const docs = batch.flatMap(({ doc }) => this.corpus.docs[doc.number] ?? []);
    const made = await this.model.embed(
      "memories",
      docs.map(({ memory }) => memory.text),
    );
    if (made.length < docs.length) {
      for (const missing of batch) missing.failures++;
      this.#missing = [...this.#missing, ...batch].sort((a, b) => b.failures - a.failures);
      return;
    }
    await this.synced.refresh();
    const writes = docs.flatMap(({ number, memory: { id, tiedTo, turnId } }, i) => {
      if (!this.synced.index.corpus.get(id)) return [];
      const vector = made[i] as Int8Array;
      this.table.set(number, vector);
      const value = [this.model.id, Buffer.from(vector.buffer).toString("base64")];
      return store.putWithTurn(store.vectors + id, value, tiedTo, turnId);
    });
    await store.values
      .write([...new Map(writes.map((write) => [write.key, write])).values()])
      .catch((error) => {
        if (!isOwnerGone(error)) throw error;
      });
    await this.#eraseIfGone(docs.map(({ memory }) => memory.id));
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
