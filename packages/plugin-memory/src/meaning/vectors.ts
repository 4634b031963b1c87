import type { Background } from "../background.js";
import { type IndexedMemory, isOwnerGone } from "../storage/records.js";
import type { SyncedIndex } from "../storage/synced-index.js";
import type { Embedding } from "./embedding.js";

/** Only the newest memories are ranked by meaning, since a search compares the query with each one. */
const MAX_VECTORS = 10_000;
const MAX_BATCH = 64;
const MAX_FAILURES = 5;
const BATCH_TIMEOUT_MS = 30_000;

/** One owner's embeddings, made in the background and stored, so that each is paid for once. */
export class Vectors {
  readonly byId = new Map<string, Int8Array>();
  readonly #synced: SyncedIndex;
  readonly #embedding: Embedding;
  readonly #background: Background;
  readonly #failures = new Map<string, number>();
  #isLoaded = false;
  #isUpdating = false;

  constructor(synced: SyncedIndex, embedding: Embedding, background: Background) {
    this.#synced = synced;
    this.#embedding = embedding;
    this.#background = background;
  }

  get bytes(): number {
    return this.byId.size * (200 + (this.byId.values().next().value?.length ?? 0));
  }

  /** Resolves when the newest batch has vectors; at once if older work is still under way. Never rejects. */
  update(): Promise<void> {
    if (this.#isUpdating) return Promise.resolve();
    this.#isUpdating = true;
    return new Promise((resolve) => {
      this.#background.run("store embeddings", async () => {
        try {
          if (!this.#isLoaded) await this.#load();
          await this.#sweep();
          while (await this.#embedBatch()) resolve();
        } catch (error) {
          if (!isOwnerGone(error)) throw error;
        } finally {
          this.#isUpdating = false;
          resolve();
        }
      });
    });
  }

  async #load(): Promise<void> {
    const { values, vectors } = this.#synced.store;
    for (const { key, value } of await values.scan({ prefix: vectors })) {
      const [model, data] = value as [string, string];
      if (model !== this.#embedding.model) continue;
      this.byId.set(key.slice(vectors.length), new Int8Array(Buffer.from(data, "base64")));
    }
    this.#isLoaded = true;
  }

  /** Newest first. Those of a failed call go last and alone, so that a text which is refused blocks no other. */
  #nextBatch(): IndexedMemory[] {
    const failures = ({ id }: IndexedMemory): number => this.#failures.get(id) ?? 0;
    const missing = this.#synced.index.corpus.docs
      .slice(-MAX_VECTORS)
      .flatMap((doc) =>
        doc && !this.byId.has(doc.memory.id) && failures(doc.memory) < MAX_FAILURES ? doc.memory : [],
      )
      .reverse();
    const untried = missing.filter((memory) => failures(memory) === 0);
    if (untried.length > 0) return untried.slice(0, MAX_BATCH);
    return missing.sort((a, b) => failures(a) - failures(b)).slice(0, 1);
  }

  /** Erases the vectors of memories that were undone, or are no longer among the newest. */
  async #sweep(): Promise<void> {
    const { store, index } = this.#synced;
    const oldest = index.corpus.docs.length - MAX_VECTORS;
    const unwanted = [...this.byId.keys()].filter((id) => {
      const doc = index.corpus.get(id);
      return !doc || doc.number < oldest;
    });
    if (unwanted.length === 0) return;
    await store.values.write(unwanted.map((id) => ({ key: store.vectors + id, value: undefined })));
    for (const id of unwanted) this.byId.delete(id);
  }

  async #embedBatch(): Promise<boolean> {
    const { store } = this.#synced;
    if (this.#embedding.isResting) return false;
    const missing = this.#nextBatch();
    if (missing.length === 0) return false;
    const made = await this.#embedding.embed(
      missing.map(({ text }) => text),
      BATCH_TIMEOUT_MS,
    );
    if (made.length === 0) {
      for (const { id } of missing) this.#failures.set(id, (this.#failures.get(id) ?? 0) + 1);
      return false;
    }
    // What was forgotten or deleted in the meantime is neither stored now nor sent in the next batch.
    await this.#synced.refresh();
    const writes = made.flatMap((vector, i) => {
      const { id, tiedTo, turnId } = missing[i] as IndexedMemory;
      if (!this.#synced.index.corpus.get(id)) return [];
      this.byId.set(id, vector);
      const value = [this.#embedding.model, Buffer.from(vector.buffer).toString("base64")];
      return store.putWithTurn(store.vectors + id, value, tiedTo, turnId);
    });
    await store.values.write([...new Map(writes.map((write) => [write.key, write])).values()]);
    return true;
  }
}
