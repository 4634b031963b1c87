import { createHash } from "node:crypto";
import type { ConversationDeletion, ConversationRewind, UserErasure } from "@vellumai/plugin-api";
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
