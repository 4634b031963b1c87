import type { Background } from "../background.js";
import { isOwnerGone, type KeptMemory } from "../storage/records.js";
import type { Space } from "../storage/space.js";
import type { Embedding } from "./embedding.js";

/** Only the newest memories are ranked by meaning, since a search compares the query with each one. */
const MAX_VECTORS = 10_000;
const MAX_BATCH = 64;
const MAX_FAILURES = 5;
const BATCH_TIMEOUT_MS = 30_000;

/** One owner's embeddings, made in the background and stored, so that each is paid for once. */
export class Vectors {
  readonly byId = new Map<string, Int8Array>();
  readonly #space: Space;
  readonly #embedding: Embedding;
  readonly #background: Background;
  readonly #failures = new Map<string, number>();
  #isLoaded = false;
  #isUpdating = false;

  constructor(space: Space, embedding: Embedding, background: Background) {
    this.#space = space;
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
    const { host, vectors } = this.#space.shelf;
    for (const { key, value } of await host.store.scan({ prefix: vectors })) {
      const [model, data] = value as [string, string];
      if (model !== this.#embedding.model) continue;
      this.byId.set(key.slice(vectors.length), new Int8Array(Buffer.from(data, "base64")));
    }
    this.#isLoaded = true;
  }

  /** Newest first. Those of a failed call go last and alone, so that a text which is refused blocks no other. */
  #nextBatch(): KeptMemory[] {
    const failures = ({ id }: KeptMemory): number => this.#failures.get(id) ?? 0;
    const missing = this.#space.replica.corpus.docs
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
    const { shelf, replica } = this.#space;
    const oldest = replica.corpus.docs.length - MAX_VECTORS;
    const unwanted = [...this.byId.keys()].filter((id) => {
      const doc = replica.corpus.get(id);
      return !doc || doc.number < oldest;
    });
    if (unwanted.length === 0) return;
    await shelf.host.store.write(unwanted.map((id) => ({ key: shelf.vectors + id, value: undefined })));
    for (const id of unwanted) this.byId.delete(id);
  }

  async #embedBatch(): Promise<boolean> {
    const { shelf, replica } = this.#space;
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
    await this.#space.refresh();
    const writes = made.flatMap((vector, i) => {
      const { id, tiedTo } = missing[i] as KeptMemory;
      if (!replica.corpus.get(id)) return [];
      this.byId.set(id, vector);
      const value = [this.#embedding.model, Buffer.from(vector.buffer).toString("base64")];
      return shelf.put(shelf.vectors + id, value, tiedTo);
    });
    await shelf.host.store.write(writes);
    return true;
  }
}
