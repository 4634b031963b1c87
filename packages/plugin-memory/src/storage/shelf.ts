import type { Host, Json, StoreEntry, StoreWrite, TurnFeedEntry } from "@vellumai/plugin-api";
import { digest } from "./records.js";

/** Whose memories: a user's, or those of one conversation that has no user. */
export type Owner = { readonly userId: string } | { readonly conversationId: string };

/** Every change to an owner's archive or journal rewrites this key, which puts the changes in one order. */
export interface Head {
  /** The archive holds every turn up to here. */
  readonly cursor: string | null;
  /** The last number given to a key. */
  readonly serial: number;
  readonly version: string | null;
}

const FEED_PAGE = 500;

/** Holds the `Owner` of a conversation that has something to undo on a rewind. */
export function ownerKey(conversationId: string): string {
  return `owner/${digest(conversationId)}`;
}

export function numbered(prefix: string, serial: number): string {
  return prefix + String(serial).padStart(12, "0");
}

export function headIn(entry: StoreEntry | undefined): Head {
  return { cursor: null, serial: 0, ...(entry?.value as object), version: entry?.version ?? null };
}

/**
 * One owner's part of the store and of the feed. Keys hold digests, never ids. Every key is tied to the
 * owner, and a key with a conversation's words holds no other's and is tied to it.
 */
export class Shelf {
  /** The head's key, and the prefix of the archive, so that one scan reads both as of one moment. */
  readonly archive: string;
  readonly journal: string;
  readonly vectors: string;
  readonly #prefix: string;

  constructor(
    readonly host: Host,
    readonly owner: Owner,
  ) {
    this.#prefix = `${digest(owner)}/`;
    this.archive = `${this.#prefix}archive/`;
    this.journal = `${this.#prefix}journal/`;
    this.vectors = `${this.#prefix}vector/`;
  }

  archiveOf(conversationId: string): string {
    return `${this.archive}${digest(conversationId)}/`;
  }

  /** Points to the journal entries that this conversation's turns made. */
  undoOf(conversationId: string): string {
    return `${this.#prefix}undo/${digest(conversationId)}/`;
  }

  put(key: string, value: Json, conversationId: string | null = null): StoreWrite {
    return { key, value, ...(conversationId === null ? {} : { conversationId }), ...this.owner };
  }

  claim(conversationId: string): StoreWrite {
    return this.put(ownerKey(conversationId), this.owner, conversationId);
  }

  async head(): Promise<Head> {
    return headIn(await this.host.store.get(this.archive));
  }

  /** False, with nothing written, if the head has moved since `version`. */
  commit({ version, cursor, serial }: Head, writes: readonly StoreWrite[]): Promise<boolean> {
    return this.host.store.write([
      { ...this.put(this.archive, { cursor, serial }), ifVersion: version },
      ...writes,
    ]);
  }

  async feed(
    after: string | null,
  ): Promise<{ entries: TurnFeedEntry[]; cursor: string | null; isFull: boolean }> {
    const { entries, cursor } = await this.host.turns({ ...this.owner, after, limit: FEED_PAGE });
    return {
      entries: entries.filter((entry) => this.owns(entry)),
      cursor,
      isFull: entries.length >= FEED_PAGE,
    };
  }

  /** A conversation's id can pass from a user to nobody and back. */
  owns(entry: TurnFeedEntry): boolean {
    const { owner } = this;
    if ("userId" in owner) return entry.type !== "turn" || entry.userId === owner.userId;
    if (entry.type === "user_erased" || entry.conversationId !== owner.conversationId) return false;
    return entry.type !== "turn" || entry.userId === null;
  }
}
