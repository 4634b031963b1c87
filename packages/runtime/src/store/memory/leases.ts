import type { Lease, LeaseTable } from "../store.js";
import { isLeased, type Row, type State, toRecord } from "./state.js";

export function leaseTable(state: State): LeaseTable {
  return {
    async acquire(conversationId, leaseMs, force) {
      const row = state.rows.get(conversationId);
      if (!row) return "missing";
      const now = Date.now();
      if (!force && isLeased(row, now)) return "busy";
      row.leaseExpiresAt = now + leaseMs;
      const lease = { conversationId, incarnation: row.identity.incarnation, epoch: ++row.epoch };
      return { lease, conversation: toRecord(row), inbox: row.inbox };
    },

    async renew(leases, leaseMs) {
      const lost: Lease[] = [];
      for (const lease of leases) {
        const row = heldRow(state, lease);
        if (row) row.leaseExpiresAt = Date.now() + leaseMs;
        else lost.push(lease);
      }
      return lost;
    },

    async release(lease) {
      const row = heldRow(state, lease);
      if (row) row.leaseExpiresAt = null;
    },
  };
}

/** The lease's conversation, if the lease is still good. */
export function heldRow(state: State, lease: Lease): Row | undefined {
  const row = state.rows.get(lease.conversationId);
  const isCurrent = row?.epoch === lease.epoch && row.identity.incarnation === lease.incarnation;
  return isCurrent && row.leaseExpiresAt !== null ? row : undefined;
}
