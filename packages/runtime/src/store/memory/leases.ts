import type { Lease, LeaseGrant, LeaseTable } from "../store.js";
import { allRows, isLeased, type Row, type State, toRecord } from "./state.js";

export function leaseTable(state: State): LeaseTable {
  return {
    async acquire(conversationId, leaseMs, force) {
      const row = state.rows.get(conversationId);
      if (!row) return "missing";
      return force || !isLeased(row, Date.now()) ? grant(row, leaseMs) : "busy";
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

    isAnyHeld: async () =>
      allRows(state).some((row) => row.status === "running" && isLeased(row, Date.now())),
  };
}

export function grant(row: Row, leaseMs: number): LeaseGrant {
  const { id: conversationId, incarnation } = row.identity;
  const isTakeover = row.leaseExpiresAt !== null;
  row.leaseExpiresAt = Date.now() + leaseMs;
  const lease = { conversationId, incarnation, epoch: ++row.epoch };
  return { lease, conversation: toRecord(row), inbox: row.inbox, isTakeover };
}

/** The lease's conversation, if the lease is still good. */
export function heldRow(state: State, lease: Lease): Row | undefined {
  const row = state.rows.get(lease.conversationId);
  const isCurrent = row?.epoch === lease.epoch && row.identity.incarnation === lease.incarnation;
  return isCurrent && row.leaseExpiresAt !== null ? row : undefined;
}
