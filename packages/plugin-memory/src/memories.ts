import type { Host, InitContext, JsonObject, RunScope, RuntimeEvent } from "@vellumai/plugin-api";
import { LRUCache } from "lru-cache";
import { Background } from "./background.js";
import type { Settings } from "./input.js";
import { LocalEmbedder } from "./meaning/local.js";
import { Model } from "./meaning/model.js";
import { redactorFor } from "./meaning/redact.js";
import { Vectors } from "./meaning/vectors.js";
import { type Hit, hasUnseen, partsOf, type RankOptions, rank } from "./ranking/rank.js";
import { echoIn } from "./recall/echo.js";
import { isQuote, type Recalled, restore } from "./recall/quotes.js";
import { inSlice } from "./slices.js";
import { updateArchive } from "./storage/archive.js";
import { encodeBatch } from "./storage/batch.js";
import { Importer } from "./storage/importer.js";
import { forgetting } from "./storage/journal.js";
import type { OwnerIndex } from "./storage/owner-index.js";
import { claimsOn, type Owner, OwnerStore, userOwner } from "./storage/owner-store.js";
import { idOf } from "./storage/records.js";
import { SyncedIndex } from "./storage/synced-index.js";
import type { ImportProgress } from "./types.js";

const MAX_CACHED_OWNERS = 1_000;
/** An idle owner's index is dropped, since it may hold words that another process has erased. */
const IDLE_MS = 9 * 60_000;
const PURGE_EVERY_MS = 60_000;

/** Ids are a tenant's own, so the same owner in two tenants is two people. */
export type Whose = readonly [tenantId: string | null, owner: Owner];

interface Cached {
  readonly tenantId: string | null;
  readonly synced: SyncedIndex;
  readonly importer: Importer;
}

/** What is kept of a run until it ends. */
interface RunNotes {
  prompt?: string;
  /** The blocks of memories that its model can see, oldest first. */
  readonly blocks: Recalled[];
}

export type MemoriesOf = (host: Host) => Memories;

/** Everyone's memories, in one runtime. Every call first takes in what other processes did. */
export class Memories {
  /** The tenant that the plugin was loaded for, or null. */
  readonly tenantId: string | null;
  readonly #host: Host;
  readonly #settings: Settings;
  readonly #background: Background;
  readonly #cache: LRUCache<string, Cached>;
  readonly #model: Model | undefined;
  readonly #vectors = new WeakMap<OwnerIndex, Vectors>();
  readonly #purging: NodeJS.Timeout;
  readonly #unsubscribe: () => void;
  readonly #runs = new Map<string, RunNotes>();

  constructor({ host, logger, tenantId }: InitContext, settings: Settings) {
    const { local, remote, cacheBytes } = settings;
    const background = new Background(logger);
    this.tenantId = tenantId;
    this.#host = host;
    this.#settings = settings;
    this.#background = background;
    const embedder = local ? new LocalEmbedder(local, background) : remote;
    this.#model = embedder && new Model(embedder, settings, background);
    this.#cache = new LRUCache({
      max: MAX_CACHED_OWNERS,
      maxSize: cacheBytes,
      ttl: IDLE_MS,
      ttlResolution: 0,
      // The owner in use always fits.
      sizeCalculation: ({ synced: { index } }) =>
        Math.min(1 + index.bytes + (this.#vectors.get(index)?.table?.bytes ?? 0), cacheBytes),
    });
    this.#purging = setInterval(() => this.#cache.purgeStale(), PURGE_EVERY_MS).unref();
    const undo = (event: RuntimeEvent): void => void background.run("undo a rewind", () => this.#undo(event));
    this.#unsubscribe = host.subscribe(undo, { types: ["rewound"] });
  }

  ownerOf({ tenantId, userId, conversationId, metadata }: RunScope): Whose {
    return userId === null ? [tenantId, { conversationId }] : this.user(tenantId, userId, metadata);
  }

  user(tenantId: string | null, userId: string, metadata: JsonObject): Whose {
    return [tenantId, userOwner(userId, metadata, this.#settings.namespace)];
  }

  /** Up to date when it resolves. */
  async open(owner: Whose): Promise<Cached> {
    const cached = this.#cached(owner);
    await cached.synced.refresh();
    // The cache measures a value only when it is a new one.
    this.#cache.set(JSON.stringify(owner), { ...cached });
    return cached;
  }

  async import(
    owner: Whose,
    ...[items, onProgress]: Parameters<Importer["import"]>
  ): Promise<ImportProgress> {
    const progress = await this.#cached(owner).importer.import(items, onProgress);
    const vectors = this.#model && this.#vectorsOf(await this.open(owner));
    const unembedded = await vectors?.fill((unembedded) => onProgress?.({ ...progress, unembedded }));
    return unembedded ? { ...progress, unembedded } : progress;
  }

  async search(owner: Whose, query: string, options: Omit<RankOptions, "now">): Promise<Hit[]> {
    const cached = await this.open(owner);
    const { synced } = cached;
    const { corpus } = synced.index;
    // As in a user's first conversation, which the model can see whole.
    if (!/\S/.test(query) || !hasUnseen(corpus, options)) return [];
    const similarities = await this.#vectorsOf(cached)?.compare(partsOf(query));
    // Something may have been deleted during the wait.
    if (similarities) await synced.refresh();
    if (synced.index.corpus !== corpus) return this.search(owner, query, options);
    return inSlice(() => rank(corpus, query, { ...options, now: Date.now(), similarities }));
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
    return blocks.map((recalled) => recalled?.block ?? null);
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
    const entry = { tiedTo: conversationId, turnId, forgotten: [echo.id] };
    await synced.change(({ corpus }) => ({ entries: corpus.get(echo.id) ? [entry] : [] }));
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
  async forget(owner: Whose, ids: readonly string[], during?: RunScope): Promise<number> {
    const { synced } = await this.open(owner);
    const { count } = await synced.change(async ({ corpus }) => {
      const memories = [...new Set(ids)].flatMap((id) => corpus.get(id) ?? []);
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
    for (const { synced } of [...this.#cache.values()]) {
      if (synced.index.conversations.has(conversationId)) await synced.refresh();
    }
  }

  releaseAll(tenantId: string | null): void {
    for (const [key, cached] of [...this.#cache]) if (cached.tenantId === tenantId) this.#cache.delete(key);
  }

  async close(): Promise<void> {
    clearInterval(this.#purging);
    this.#unsubscribe();
    await this.#background.close();
  }

  #cached([tenantId, owner]: Whose): Cached {
    const key = JSON.stringify([tenantId, owner]);
    const known = this.#cache.get(key);
    if (known) return known;
    const store = new OwnerStore(this.#host.tenant(tenantId), owner, this.#settings.namespace);
    const synced = new SyncedIndex(store, this.#background, this.#settings.maxUserBytes);
    const cached = { tenantId, synced, importer: new Importer(store) };
    this.#cache.set(key, cached);
    return cached;
  }

  #vectorsOf({ tenantId, synced }: Cached): Vectors | undefined {
    if (!this.#model) return undefined;
    const redact = this.#settings.remote && redactorFor(this.#host, tenantId, synced.store.owner);
    const vectors =
      this.#vectors.get(synced.index) ?? new Vectors(synced, this.#model, this.#background, redact);
    this.#vectors.set(synced.index, vectors);
    return vectors;
  }

  /** Takes undone words out of the store now, instead of at the owner's next turn. Closing waits for it. */
  async #undo({ tenantId = this.tenantId, conversationId }: RuntimeEvent): Promise<void> {
    const host = this.#host.tenant(tenantId);
    const { namespace } = this.#settings;
    for (const claim of await host.store.scan({ prefix: claimsOn(conversationId as string) })) {
      const owner = claim.value as Owner;
      // Without the function, this process cannot tell which turns are that namespace's.
      if (namespace || !("namespace" in owner)) await updateArchive(new OwnerStore(host, owner, namespace));
    }
  }
}
