import type { ConversationDeletion, TurnFeedEntry, UserErasure } from "@vellumai/plugin-api";
import { AgentError } from "../../errors/errors.js";
import type { FeedTable, NewFeedEntry } from "../store.js";
import { digest } from "./digest.js";
import { countLeading, take } from "./order.js";

type Fact = NewFeedEntry | Omit<ConversationDeletion, "cursor"> | Omit<UserErasure, "cursor">;

export interface FeedSlot {
  readonly position: number;
  /** Null once removed. */
  fact: Fact | null;
  userId: string | null;
  /** Takes the place of `userId` when the user is erased. */
  userDigest: string | null;
}

type FeedQuery = Parameters<FeedTable["read"]>[0];

/** Removal leaves a hole, and holes are swept once they outnumber the entries. */
export class Feed {
  #slots: FeedSlot[] = [];
  #holes = 0;
  #position = 0;
  #hasDigests = false;
  /** The slots of each user, digest and conversation. Readers bring it up to date, so writers pay nothing. */
  readonly #index = new Map<string, FeedSlot[]>();
  #indexed = 0;

  add(fact: Fact, userId: string | null): FeedSlot {
    const slot = { position: ++this.#position, fact, userId, userDigest: null };
    this.#slots.push(slot);
    return slot;
  }

  remove(slot: FeedSlot): void {
    slot.fact = null;
    slot.userId = null;
    if (++this.#holes * 2 <= this.#slots.length) return;
    this.#slots = this.#slots.filter(({ fact }) => fact !== null);
    this.#holes = 0;
    this.#dropIndex();
  }

  /** A conversation's id may identify its user, so the user's entries are replaced by one that holds only digests. */
  eraseUser(userId: string): void {
    const digests = new Set<string>();
    for (const slot of this.#lookUp(`user ${userId}`)) {
      if (!slot.fact || slot.fact.type === "user_erased") continue;
      digests.add(digest(slot.fact.conversationId, "utf8"));
      this.remove(slot);
    }
    const fact = { type: "user_erased", at: Date.now(), conversationDigests: [...digests].sort() } as const;
    this.add(fact, null).userDigest = digest(userId);
    this.#hasDigests = true;
    this.#dropIndex();
  }

  users(): (string | null)[] {
    return this.#slots.map(({ userId }) => userId);
  }

  head(): string | null {
    return this.#position === 0 ? null : String(this.#position);
  }

  read({ userId, conversationId, after, limit }: FeedQuery): TurnFeedEntry[] {
    if (after !== null && !/^\d{1,15}$/.test(after)) {
      throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
    }
    const userDigest = userId !== undefined && this.#hasDigests ? digest(userId) : undefined;
    const isWanted = (slot: FeedSlot): boolean =>
      slot.fact !== null &&
      (userId === undefined || slot.userId === userId || slot.userDigest === userDigest);
    let slots = this.#slots;
    if (conversationId !== undefined) {
      slots = this.#lookUp(`conversation ${conversationId}`);
    } else if (userId !== undefined) {
      slots = this.#lookUp(`digest ${userDigest}`).concat(this.#lookUp(`user ${userId}`));
    }
    const start = countLeading(slots, ({ position }) => position <= Number(after));
    return take(slots, [start, slots.length], { limit }, isWanted).map(({ fact, position }) => ({
      ...(fact as Fact),
      cursor: String(position),
    }));
  }

  #lookUp(key: string): FeedSlot[] {
    for (const slot of this.#slots.slice(this.#indexed)) {
      if (slot.fact && slot.fact.type !== "user_erased") {
        this.#file(`conversation ${slot.fact.conversationId}`, slot);
      }
      if (slot.userId !== null) this.#file(`user ${slot.userId}`, slot);
      if (slot.userDigest !== null) this.#file(`digest ${slot.userDigest}`, slot);
    }
    this.#indexed = this.#slots.length;
    return this.#index.get(key) ?? [];
  }

  #file(key: string, slot: FeedSlot): void {
    if (!this.#index.get(key)?.push(slot)) this.#index.set(key, [slot]);
  }

  #dropIndex(): void {
    if (this.#indexed > 0) this.#index.clear();
    this.#indexed = 0;
  }
}
