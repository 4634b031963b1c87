import type { Lease, LeaseGrant, LeaseTable } from "../store.js";
import type { Row, State } from "./state.js";

export function leaseTable(state: State): LeaseTable {
  return {
    async acquire(conversationId, leaseMs, force) {
      const row = state.rows.get(conversationId);
      if (!row) return "missing";
      return force || !row.isLeasedAt(Date.now()) ? grant(row, leaseMs) : "busy";
    },

    async renew(leases, leaseMs) {
      const rows = leases.map((lease) => heldRow(state, lease));
      for (const row of rows) if (row) row.leaseExpiresAt = Date.now() + leaseMs;
      return leases.filter((_, index) => !rows[index]);
    },

    async release(lease) {
      const row = heldRow(state, lease);
      if (row) row.leaseExpiresAt = null;
    },

    isAnyHeld: async () =>
      state.allRows.some((row) => row.record.status === "running" && row.isLeasedAt(Date.now())),
  };
}

export function grant(row: Row, leaseMs: number): LeaseGrant {
  const { id: conversationId, incarnation } = row.record;
  const isTakeover = row.leaseExpiresAt !== null;
  row.leaseExpiresAt = Date.now() + leaseMs;
  const lease = { conversationId, incarnation, epoch: ++row.epoch };
  return { lease, conversation: row.record, inbox: row.inbox, isTakeover };
}

/** The lease's conversation, if the lease is still good. */
export function heldRow(state: State, { conversationId: id, incarnation, epoch }: Lease): Row | undefined {
  const row = state.find({ id, incarnation });
  return row?.epoch === epoch && row.leaseExpiresAt !== null ? row : undefined;
}
