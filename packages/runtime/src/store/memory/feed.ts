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

/** Removal leaves a hole, and holes are swept once they outnumber the entries. */
export class Feed {
  #slots: FeedSlot[] = [];
  #holes = 0;
  #position = 0;
  #hasDigests = false;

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
  }

  anonymise(userId: string): void {
    const userDigest = digest(userId);
    this.#hasDigests = true;
    for (const slot of this.#slots) {
      if (slot.userId === userId) Object.assign(slot, { userId: null, userDigest });
    }
  }

  read({ userId, after, limit }: Parameters<FeedTable["read"]>[0]): TurnFeedEntry[] {
    if (after !== null && !/^\d{1,15}$/.test(after)) {
      throw new AgentError("invalid_input", "`after` must be a cursor from an earlier read of the feed.");
    }
    const userDigest = userId !== undefined && this.#hasDigests ? digest(userId) : undefined;
    const isWanted = (slot: FeedSlot): boolean =>
      slot.fact !== null &&
      (userId === undefined || slot.userId === userId || slot.userDigest === userDigest);
    const start = countLeading(this.#slots, ({ position }) => position <= Number(after));
    return take(this.#slots, [start, this.#slots.length], { limit }, isWanted).map(({ fact, position }) => ({
      ...(fact as Fact),
      cursor: String(position),
    }));
  }
}
