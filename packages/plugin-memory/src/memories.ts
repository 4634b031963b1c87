import type { Host, JsonObject, PluginLogger, RunScope } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import { Background } from "./background.js";
import type { Settings } from "./input.js";
import { Embedding, within } from "./meaning/embedding.js";
import { fuse, nearest } from "./meaning/fuse.js";
import { Vectors } from "./meaning/vectors.js";
import { type Hit, rank } from "./ranking/rank.js";
import type { Context } from "./recall/context.js";
import { echoIn } from "./recall/echo.js";
import { isQuote, restore } from "./recall/quotes.js";
import { updateArchive } from "./storage/archive.js";
import { encodeBatch } from "./storage/batch.js";
import { Importer } from "./storage/importer.js";
import { forgetting } from "./storage/journal.js";
import { claimsOn, type Owner, OwnerStore, userOwner } from "./storage/owner-store.js";
import { idOf } from "./storage/records.js";
import { SyncedIndex } from "./storage/synced-index.js";

const MAX_CACHED_OWNERS = 1_000;
/** An idle owner's index is dropped, since it may hold words that another process has erased. */
const IDLE_MS = 9 * 60_000;
const PURGE_EVERY_MS = 60_000;

interface Cached {
  readonly synced: SyncedIndex;
  readonly vectors: Vectors | null;
  readonly importer: Importer;
}

/** What is kept of a run until it ends. */
interface RunNotes {
  prompt?: string;
  /** The blocks of memories that its model can see, oldest first. */
  readonly blocks: string[];
}

export type MemoriesOf = (host: Host) => Memories;

/** Everyone's memories, in one runtime. Every call first takes in what other processes did. */
export class Memories {
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #background: Background;
  readonly #cache: LRUCache<string, Cached>;
  /** Apart, so that a model too slow for queries, or a text that it refuses, stops only one of the two. */
  readonly #embedding: { readonly queries: Embedding; readonly memories: Embedding } | undefined;
  readonly #purging: NodeJS.Timeout;
  readonly #unsubscribe: () => void;
  readonly #runs = new Map<string, RunNotes>();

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
      ttl: IDLE_MS,
      ttlResolution: 0,
      // The owner in use always fits.
      sizeCalculation: ({ synced, vectors }) =>
        Math.min(1 + synced.index.bytes + (vectors?.bytes ?? 0), cacheBytes),
    });
    this.#purging = setInterval(() => this.#cache.purgeStale(), PURGE_EVERY_MS).unref();
    this.#unsubscribe = host.subscribe(
      (event) => background.run("undo a rewind", () => this.#undo(event.conversationId as string)),
      { types: ["rewound"] },
    );
  }

  ownerOf({ userId, conversationId, metadata }: RunScope): Owner {
    return userId === null ? { conversationId } : this.user(userId, metadata);
  }

  user(userId: string, metadata: JsonObject): Owner {
    return userOwner(userId, metadata, this.#settings.namespace);
  }

  /** Up to date when it resolves. */
  async open(owner: Owner): Promise<Cached> {
    const cached = this.#cached(owner);
    await cached.synced.refresh();
    // The cache measures a value only when it is a new one.
    this.#cache.set(JSON.stringify(owner), { ...cached });
    return cached;
  }

  importerFor(owner: Owner): Importer {
    return this.#cached(owner).importer;
  }

  async search(owner: Owner, query: string, limit: number, context?: Context): Promise<Hit[]> {
    const { synced, vectors } = await this.open(owner);
    if (synced.index.corpus.size === 0 || !/\S/.test(query)) return [];
    const meaning = vectors && (await this.#embedQuery(query, vectors));
    // Something may have been deleted during the wait.
    if (vectors) await synced.refresh();
    const { corpus } = synced.index;
    const isHidden = context?.screen(corpus);
    // As in a user's first conversation, which the model can see whole.
    if (isHidden && corpus.docs.every((doc, number) => !doc || isHidden(number))) return [];
    const options = { limit, now: Date.now(), isHidden };
    if (!meaning) return rank(corpus, query, options);
    const deeper = { ...options, limit: limit * 3 };
    return fuse([rank(corpus, query, deeper), nearest(corpus, vectors.byId, meaning, deeper)], limit);
  }

  /**
   * The memories worth offering unasked. If there are any, those that the model can see already follow them,
   * since one of these may be the correction, or what the others repeat.
   */
  async relevant(owner: Owner, query: string, limit: number, context: Context): Promise<Hit[]> {
    const unseen = (await this.search(owner, query, limit, context)).filter(({ isRelevant }) => isRelevant);
    if (unseen.length === 0 || !context.hasScreenedOut) return unseen;
    const all = rank(this.#cached(owner).synced.index.corpus, query, { limit, now: Date.now() });
    return [...unseen, ...all.filter(({ isRelevant, memory }) => isRelevant && context.has(memory.text))];
  }

  runOf({ runId }: RunScope): RunNotes {
    const notes = this.#runs.get(runId) ?? { blocks: [] };
    this.#runs.set(runId, notes);
    return notes;
  }

  /** The block that each source stands for; null if it is another plugin's, or holds a memory that is gone. */
  async restore(scope: RunScope, sources: readonly JsonObject[]): Promise<(string | null)[]> {
    if (!sources.some(isQuote)) return [];
    const { corpus } = (await this.open(this.ownerOf(scope))).synced.index;
    const blocks = sources.map((source) => (isQuote(source) ? restore(corpus, source) : null));
    this.runOf(scope).blocks.push(...blocks.filter((block) => block !== null));
    return blocks;
  }

  /** A reply that only repeats what was recalled is no new memory. */
  async endRun(scope: RunScope): Promise<void> {
    const { runId, conversationId, turnId, parentRunId } = scope;
    const blocks = this.#runs.get(runId)?.blocks ?? [];
    this.#runs.delete(runId);
    if (blocks.length === 0 || parentRunId !== null) return;
    const { synced } = await this.open(this.ownerOf(scope));
    const echo = echoIn(synced.index.corpus, scope, blocks);
    if (!echo) return;
    await synced.change(({ corpus }) => ({
      entries:
        corpus.docs[echo.number] === echo
          ? [{ tiedTo: conversationId, turnId, forgotten: [echo.memory.id] }]
          : [],
    }));
  }

  /** The same `key` makes the same note, once. */
  async note(scope: RunScope, key: string, text: string): Promise<string> {
    const { conversationId, turnId } = scope;
    const { synced } = await this.open(this.ownerOf(scope));
    const id = idOf(key, text);
    const packs = [
      encodeBatch(conversationId, [{ id, conversationId, turnId, speaker: "note", at: Date.now(), text }]),
    ];
    await synced.change(({ corpus }) => ({
      entries: corpus.get(id) ? [] : [{ tiedTo: conversationId, turnId, packs }],
    }));
    return id;
  }

  /** `during` is the turn that asked for it, which is then not remembered either. */
  async forget(owner: Owner, ids: readonly string[], during?: RunScope): Promise<number> {
    const { synced } = await this.open(owner);
    const { count } = await synced.change(async ({ corpus }) => {
      const memories = [...new Set(ids)].flatMap((id) => corpus.get(id)?.memory ?? []);
      const { entries, writes } = await forgetting(synced.store, memories);
      const muting = during
        ? [{ tiedTo: during.conversationId, turnId: during.turnId, mutesTurn: true as const }]
        : [];
      return { entries: [...entries, ...muting], writes, count: memories.length };
    });
    return count;
  }

  /** Lets go of a deleted conversation's words now, instead of at its owner's next turn. */
  async release(conversationId: string): Promise<void> {
    const holders = [...this.#cache.values()].filter(({ synced }) =>
      synced.index.conversations.has(conversationId),
    );
    await Promise.all(holders.map(({ synced }) => synced.refresh()));
  }

  releaseAll(): void {
    this.#cache.clear();
  }

  async close(): Promise<void> {
    clearInterval(this.#purging);
    this.#unsubscribe();
    await this.#background.close();
  }

  #cached(owner: Owner): Cached {
    const key = JSON.stringify(owner);
    const known = this.#cache.get(key);
    if (known) return known;
    const store = new OwnerStore(this.#host, owner, this.#settings.namespace);
    const synced = new SyncedIndex(store, this.#background);
    const embedding = this.#embedding?.memories;
    const vectors = embedding ? new Vectors(synced, embedding, this.#background) : null;
    const cached = { synced, vectors, importer: new Importer(store) };
    this.#cache.set(key, cached);
    return cached;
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
    const { namespace } = this.#settings;
    for (const claim of await this.#host.store.scan({ prefix: claimsOn(conversationId) })) {
      const owner = claim.value as Owner;
      // Without the function, this process cannot tell which turns are that namespace's.
      if (namespace || !("namespace" in owner))
        await updateArchive(new OwnerStore(this.#host, owner, namespace));
    }
  }
}
