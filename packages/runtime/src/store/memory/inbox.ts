import type { InboxTable } from "../store.js";
import type { State } from "./state.js";

export function inboxTable(state: State): InboxTable {
  return {
    async send(conversation, item, maxQueued, leaseMs) {
      const row = state.rows.get(conversation.id) ?? state.insert(conversation);
      if (row.record.userId !== conversation.userId || row.record.parentId !== null) return "foreign";
      const outcome = row.admits(item, maxQueued);
      if (outcome !== "queued") return outcome;
      row.enqueue(item);
      return leaseMs === undefined || row.leaseExpiresAt !== null ? "queued" : row.grant(leaseMs);
    },

    async cancel(item) {
      for (const [id, row] of state.rows) {
        const hasTurn = row.record.turnId === item.turnId || row.isQueued(item.turnId);
        if (!hasTurn || row.record.parentId !== null) continue;
        if (!row.inbox.some((other) => other.id === item.id)) row.enqueue(item);
        state.cancelled.add(id);
        return id;
      }
      return null;
    },

    list: async (conversationId, skip) => state.rows.get(conversationId)?.inbox.slice(skip) ?? [],
    cancelled: async () => [...new Set(state.withTenants.flatMap(({ cancelled }) => [...cancelled]))],
  };
}
