import { hash } from "node:crypto";
import type { ConversationDeletion, TurnFeedEntry, UserErasure } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import type { FeedTable, NewFeedEntry } from "../store.js";
import { countLeading, take } from "./order.js";

type Fact = NewFeedEntry | Omit<ConversationDeletion, "cursor"> | Omit<UserErasure, "cursor">;

interface Slot {
  readonly position: number;
  /** Null once removed. */
  fact: Fact | null;
  /** The digest of its user's id. */
  readonly user: string | null;
}

/** What is kept in place of a user's id. UTF-16 keeps apart ids that differ only in a lone surrogate. */
export function userDigest(userId: string): string {
  return hash("sha256", Buffer.from(userId, "utf16le"));
}

/** Removal leaves a hole, and holes are swept once they outnumber the entries. */
export class Feed {
  #slots: Slot[] = [];
  #holes = 0;
  #position = 0;
  /** The slots of each user and conversation. Readers bring it up to date, so writers pay nothing. */
  #index: { readonly byKey: Map<string, Slot[]>; length: number } | undefined;

  /** Gives a function that removes the entry. */
  add(fact: Fact, user: string | null): () => void {
    const slot = { position: ++this.#position, fact, user };
    this.#slots.push(slot);
    return () => this.#remove(slot);
  }

  /** A conversation's id may identify its user, so the user's entries are replaced by one that holds only digests. */
  eraseUser(user: string): void {
    const digests = new Set<string>();
    for (const slot of this.#lookUp(`user ${user}`)) {
      if (!slot.fact || slot.fact.type === "user_erased") continue;
      digests.add(hash("sha256", slot.fact.conversationId));
      this.#remove(slot);
    }
    this.add({ type: "user_erased", at: Date.now(), conversationDigests: [...digests].sort() }, user);
    this.#index = undefined;
  }

  /** Those who have an entry besides their erasure. */
  users(): (string | null)[] {
    return this.#slots.map(({ fact, user }) => (fact && fact.type !== "user_erased" ? user : null));
  }

  head(): string | null {
    return this.#position === 0 ? null : String(this.#position);
  }

  read({ userId, conversationId, after, limit }: Parameters<FeedTable["read"]>[0]): TurnFeedEntry[] {
    if (after !== null && !/^\d{1,15}$/.test(after)) {
      throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
    }
    const user = userId === undefined ? undefined : userDigest(userId);
    const key = conversationId === undefined ? user && `user ${user}` : `conversation ${conversationId}`;
    const slots = key ? this.#lookUp(key) : this.#slots;
    const start = countLeading(slots, ({ position }) => position <= Number(after));
    const isWanted = (slot: Slot): boolean => slot.fact !== null && (!user || slot.user === user);
    const found = take(slots, [start, slots.length], { limit }, isWanted);
    return found.map(({ fact, position }) => ({ ...(fact as Fact), cursor: String(position) }));
  }

  #remove(slot: Slot): void {
    slot.fact = null;
    if (++this.#holes * 2 <= this.#slots.length) return;
    this.#slots = this.#slots.filter(({ fact }) => fact !== null);
    this.#holes = 0;
    this.#index = undefined;
  }

  #lookUp(key: string): Slot[] {
    this.#index ??= { byKey: new Map(), length: 0 };
    const { byKey, length } = this.#index;
    const file = (under: string, slot: Slot): unknown =>
      byKey.get(under)?.push(slot) ?? byKey.set(under, [slot]);
    for (const slot of this.#slots.slice(length)) {
      if (slot.fact && "conversationId" in slot.fact) file(`conversation ${slot.fact.conversationId}`, slot);
      if (slot.user) file(`user ${slot.user}`, slot);
    }
    this.#index.length = this.#slots.length;
    return byKey.get(key) ?? [];
  }
}
