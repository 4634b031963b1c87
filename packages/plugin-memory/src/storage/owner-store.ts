import { setImmediate } from "node:timers/promises";
import type {
  Json,
  JsonObject,
  PluginStore,
  StoreEntry,
  StoreWrite,
  TenantHost,
  TurnFeedEntry,
} from "@vellumai/plugin-api";
import { parse, schemas } from "../input.js";
import type { NamespaceOf } from "../types.js";
import { digest } from "./records.js";

/** Whose memories: a user's, in one namespace if there are any, or those of one conversation that has no user. */
export type Owner =
  { readonly userId: string; readonly namespace?: string } | { readonly conversationId: string };

/** Throws if the `namespace` option gives no name, so that odd metadata never joins two tenants. */
export function userOwner(userId: string, metadata: JsonObject, namespaceOf: NamespaceOf | undefined): Owner {
  if (!namespaceOf) return { userId };
  return { userId, namespace: parse(schemas.namespace, namespaceOf({ userId, metadata }), "namespace") };
}

/** Every change to an owner's archive or journal rewrites this key, which puts the changes in one order. */
export interface Head {
  /** The archive holds every turn up to here. */
  readonly cursor: string | null;
  /** The last number given to a key. */
  readonly serial: number;
  readonly version: string | null;
}

const FEED_PAGE = 500;

/** Under this prefix is each `Owner` that has something to undo when the conversation is rewound. */
export function claimsOn(conversationId: string): string {
  return `owner/${digest(conversationId)}`;
}

export function numbered(prefix: string, serial: number): string {
  return prefix + String(serial).padStart(12, "0");
}

/**
 * One owner's part of the store and of the feed. Keys hold digests, never ids. Every key is tied to the
 * owner, and a key with a conversation's words holds no other's and is tied to it.
 */
export class OwnerStore {
  /** The head's key, and the prefix of the archive. */
  readonly archive: string;
  readonly journal: string;
  readonly vectors: string;
  readonly values: PluginStore;
  readonly #prefix: string;

  constructor(
    readonly host: TenantHost,
    readonly owner: Owner,
    private readonly namespaceOf: NamespaceOf | undefined,
  ) {
    this.values = host.store;
    this.#prefix = `${digest(owner)}/`;
    this.archive = `${this.#prefix}archive/`;
    this.journal = `${this.#prefix}journal/`;
    this.vectors = `${this.#prefix}vector/`;
  }

  archiveOf(conversationId: string): string {
    return `${this.archive}${digest(conversationId)}/`;
  }

  /** Points to the journal entries and vectors that this conversation's turns made. */
  undoOf(conversationId: string): string {
    return `${this.#prefix}undo/${digest(conversationId)}/`;
  }

  put(key: string, value: Json, conversationId: string | null = null): StoreWrite {
    const { owner } = this;
    if (!("userId" in owner)) return { key, value, ...owner };
    return { key, value, userId: owner.userId, ...(conversationId === null ? {} : { conversationId }) };
  }

  /** Puts a value that goes when its turn is rewound. */
  putWithTurn(key: string, value: Json, conversationId: string | null, turnId?: string | null): StoreWrite[] {
    const put = this.put(key, value, conversationId);
    if (conversationId === null || !turnId) return [put];
    const pointer = this.put(this.undoOf(conversationId) + digest(key), [turnId, key], conversationId);
    return [put, pointer, this.claim(conversationId)];
  }

  claim(conversationId: string): StoreWrite {
    const suffix = "namespace" in this.owner ? `/${this.#prefix}` : "";
    return this.put(claimsOn(conversationId) + suffix, this.owner, conversationId);
  }

  /** The entries after a key, a page at a time, letting other work run between pages. */
  async *scan(prefix: string, after?: string, limit = 50): AsyncGenerator<StoreEntry> {
    for (let from = after; ; await setImmediate()) {
      const page = await this.values.scan({ prefix, after: from, limit });
      yield* page;
      if (page.length < limit) return;
      from = page.at(-1)?.key;
    }
  }

  async head(): Promise<Head> {
    const entry = await this.values.get(this.archive);
    return { cursor: null, serial: 0, ...(entry?.value as object), version: entry?.version ?? null };
  }

  /** False, with nothing written, if the head has moved since `version`. */
  commit({ version, cursor, serial }: Head, writes: readonly StoreWrite[]): Promise<boolean> {
    return this.values.write([
      { ...this.put(this.archive, { cursor, serial }), ifVersion: version },
      ...writes,
    ]);
  }

  async feed(
    after: string | null,
  ): Promise<{ entries: TurnFeedEntry[]; cursor: string | null; isFull: boolean }> {
    const { owner } = this;
    const whose = "userId" in owner ? { userId: owner.userId } : owner;
    const { entries, cursor } = await this.host.turns({ ...whose, after, limit: FEED_PAGE });
    return {
      entries: entries.filter((entry) => this.owns(entry)),
      cursor,
      isFull: entries.length >= FEED_PAGE,
    };
  }

  /** A conversation's id can pass from a user to nobody and back. */
  owns(entry: TurnFeedEntry): boolean {
    const { owner } = this;
    if ("userId" in owner) {
      if (entry.type !== "turn") return true;
      return entry.userId === owner.userId && this.#isInNamespace(owner, entry.metadata);
    }
    if (!("conversationId" in entry) || entry.conversationId !== owner.conversationId) return false;
    return entry.type !== "turn" || entry.userId === null;
  }

  #isInNamespace({ userId, namespace }: Extract<Owner, { userId: string }>, metadata: JsonObject): boolean {
    try {
      return namespace === undefined || this.namespaceOf?.({ userId, metadata }) === namespace;
    } catch {
      // That conversation is in no namespace, which its own turns have reported.
      return false;
    }
  }
}
