import type { Host, PluginLogger, RunScope } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import { Background } from "./background.js";
import type { Settings } from "./input.js";
import { Embedding, within } from "./meaning/embedding.js";
import { fuse, nearest } from "./meaning/fuse.js";
import { Vectors } from "./meaning/vectors.js";
import { type Hit, rank } from "./ranking/rank.js";
import type { Context } from "./recall/context.js";
import { updateArchive } from "./storage/archive.js";
import { forgetting } from "./storage/journal.js";
import { pack } from "./storage/pack.js";
import { idOf } from "./storage/records.js";
import { type Owner, ownerKey, Shelf } from "./storage/shelf.js";
import { Space } from "./storage/space.js";

const MAX_CACHED_OWNERS = 1_000;

interface Cached {
  readonly space: Space;
  readonly vectors: Vectors | null;
}

export function ownerOf({ userId, conversationId }: RunScope): Owner {
  return userId === null ? { conversationId } : { userId };
}

/** Everyone's memories, for one load of the plugin. Every call first takes in what other processes did. */
export class Library {
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #background: Background;
  readonly #cache: LRUCache<string, Cached>;
  /** Apart, so that a model too slow for queries, or a text that it refuses, stops only one of the two. */
  readonly #embedding: { readonly queries: Embedding; readonly memories: Embedding } | undefined;
  readonly #unsubscribe: () => void;

  constructor(host: Host, logger: PluginLogger, settings: Settings) {
    const { embedder, cacheBytes } = settings;
    const background = new Background(logger);
    this.#host = host;
    this.#settings = settings;
    this.#background = background;
    this.#embedding = embedder && {
      queries: new Embedding(embedder, background),
      memories: new Embedding(embedder, background),
    };
    this.#cache = new LRUCache({
      max: MAX_CACHED_OWNERS,
      maxSize: cacheBytes,
      // The owner in use always fits.
      sizeCalculation: ({ space, vectors }) =>
        Math.min(1 + space.replica.bytes + (vectors?.bytes ?? 0), cacheBytes),
    });
    this.#unsubscribe = host.subscribe((event) => {
      if (event.type === "rewound") background.run("undo a rewind", () => this.#undo(event.conversationId));
    });
  }

  /** Up to date when it resolves. */
  async open(owner: Owner): Promise<Cached> {
    const key = JSON.stringify(owner);
    const cached = this.#cache.get(key) ?? this.#create(owner);
    this.#cache.set(key, cached);
    await cached.space.refresh();
    // The cache measures a value only when it is a new one.
    this.#cache.set(key, { ...cached });
    return cached;
  }

  async search(owner: Owner, query: string, limit: number, context?: Context): Promise<Hit[]> {
    const { space, vectors } = await this.open(owner);
    const { replica } = space;
    if (replica.corpus.size === 0 || !/\S/.test(query)) return [];
    const meaning = vectors && (await this.#embedQuery(query, vectors));
    // Something may have been deleted during the wait.
    if (vectors) await space.refresh();
    const options = { limit, now: Date.now(), isHidden: context?.screen(replica.corpus) };
    if (!meaning) return rank(replica.corpus, query, options);
    const deeper = { ...options, limit: limit * 3 };
    return fuse(
      [rank(replica.corpus, query, deeper), nearest(replica.corpus, vectors.byId, meaning, deeper)],
      limit,
    );
  }

  /** The same `key` makes the same note, once. */
  async note(scope: RunScope, key: string, text: string): Promise<string> {
    const { conversationId, turnId } = scope;
    const { space } = await this.open(ownerOf(scope));
    const id = idOf(key, text);
    const packs = [
      pack(conversationId, [{ id, conversationId, turnId, speaker: "note", at: Date.now(), text }]),
    ];
    await space.change(() => ({
      entries: space.replica.corpus.get(id) ? [] : [{ tiedTo: conversationId, turnId, packs }],
    }));
    return id;
  }

  /** `during` is the turn that asked for it, which is then not remembered either. */
  async forget(owner: Owner, ids: readonly string[], during?: RunScope): Promise<number> {
    const { space } = await this.open(owner);
    const { count } = await space.change(async () => {
      const memories = [...new Set(ids)].flatMap((id) => space.replica.corpus.get(id)?.memory ?? []);
      const { entries, writes } = await forgetting(space.shelf, memories);
      const muting = during
        ? [{ tiedTo: during.conversationId, turnId: during.turnId, mutesTurn: true as const }]
        : [];
      return { entries: [...entries, ...muting], writes, count: memories.length };
    });
    return count;
  }

  /** Lets go of a deleted conversation's words now, instead of at its owner's next turn. */
  async release(conversationId: string): Promise<void> {
    const holders = [...this.#cache.values()].filter(({ space }) =>
      space.replica.conversations.has(conversationId),
    );
    await Promise.all(holders.map(({ space }) => space.refresh()));
  }

  releaseAll(): void {
    this.#cache.clear();
  }

  async close(): Promise<void> {
    this.#unsubscribe();
    await this.#background.close();
  }

  #create(owner: Owner): Cached {
    const space = new Space(new Shelf(this.#host, owner), this.#background);
    const memories = this.#embedding?.memories;
    return { space, vectors: memories ? new Vectors(space, memories, this.#background) : null };
  }

  async #embedQuery(query: string, vectors: Vectors): Promise<Int8Array | undefined> {
    const { embedTimeoutMs } = this.#settings;
    const updated = vectors.update();
    if (!this.#embedding || this.#embedding.queries.isResting) return undefined;
    const [[vector]] = await Promise.all([
      this.#embedding.queries.embed([query], embedTimeoutMs),
      within(embedTimeoutMs, this.#background.signal, () => updated).catch(() => {}),
    ]);
    return vector;
  }

  /** Takes undone words out of the store now, instead of at the owner's next turn. Closing waits for it. */
  async #undo(conversationId: string): Promise<void> {
    const claim = await this.#host.store.get(ownerKey(conversationId));
    if (claim) await updateArchive(new Shelf(this.#host, claim.value as Owner));
  }
}
