import { createHash } from "node:crypto";
import type { ConversationDeletion, ConversationRewind, Host, UserErasure } from "@vellumai/plugin-api";
import type { TurnIds } from "./recent-turns.js";

export type Erasure =
  | Omit<ConversationDeletion, "cursor" | "at">
  | Omit<ConversationRewind, "cursor">
  | Omit<UserErasure, "cursor" | "at">
  | { readonly type: "conversations_cleared" };

export function isErasedBy(erasure: Erasure, turn: TurnIds & { startedAt: number }): boolean {
  switch (erasure.type) {
    case "conversation_deleted":
      return erasure.conversationId === turn.conversationId;
    case "conversation_rewound":
      // A regenerated turn may have the same id.
      return (
        erasure.conversationId === turn.conversationId &&
        erasure.turnIds.includes(turn.turnId) &&
        turn.startedAt <= erasure.at
      );
    case "user_erased":
      return (
        erasure.conversationDigests?.includes(
          createHash("sha256").update(turn.conversationId).digest("hex"),
        ) ?? true
      );
    case "conversations_cleared":
      return true;
  }
}

/** Tells of what every process on the store erases, from the first read on. */
export class ErasureFeed {
  #cursor: string | null | undefined;

  constructor(private readonly host: Host) {}

  async read(onErasure: (erasure: Erasure) => void): Promise<void> {
    for (;;) {
      const query = this.#cursor === undefined ? { fromEnd: true } : { after: this.#cursor };
      const { entries, cursor } = await this.host.turns(query);
      this.#cursor = cursor;
      if (entries.length === 0) return;
      for (const entry of entries)
        if (entry.type !== "turn" && entry.type !== "conversations_moved") onErasure(entry);
    }
  }
}
