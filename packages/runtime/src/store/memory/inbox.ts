import type { InboxTable } from "../store.js";
import { insertRow } from "./conversations.js";
import { grant } from "./leases.js";
import { addItem, admission, isQueued, type Row, type State } from "./state.js";

export function inboxTable(state: State): InboxTable {
  return {
    async send(conversation, item, maxQueued, leaseMs) {
      const row = state.rows.get(conversation.id) ?? insertRow(state, conversation, []);
      if (row.identity.userId !== conversation.userId || row.identity.parentId !== null) return "foreign";
      const outcome = admission(row, item, maxQueued);
      if (outcome !== "queued") return outcome;
      addItem(row, item);
      return leaseMs === undefined || row.leaseExpiresAt !== null ? "queued" : grant(row, leaseMs);
    },

    async cancel(item) {
      for (const [id, row] of state.rows) {
        const hasTurn = row.turnId === item.turnId || isQueued(row, item.turnId);
        if (!hasTurn || row.identity.parentId !== null) continue;
        if (!row.inbox.some((other) => other.id === item.id)) addItem(row, item);
        state.cancelled.add(id);
        return id;
      }
      return null;
    },

    list: async (conversationId, skip) => state.rows.get(conversationId)?.inbox.slice(skip) ?? [],
    cancelled: async () => [
      ...new Set([state, ...state.tenants.values()].flatMap(({ cancelled }) => [...cancelled])),
    ],
  };
}

export function consume(state: State, row: Row, ids: readonly string[]): void {
  row.inbox = row.inbox.filter(({ id }) => !ids.includes(id));
  if (!row.inbox.some(({ kind }) => kind === "cancel")) state.cancelled.delete(row.identity.id);
}
