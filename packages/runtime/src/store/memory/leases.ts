import type { LeaseTable } from "../store.js";
import type { State } from "./state.js";

export function leaseTable(state: State): LeaseTable {
  return {
    async acquire(conversationId, leaseMs, force) {
      const row = state.rows.get(conversationId);
      if (!row) return "missing";
      return force || !row.isLeasedAt(Date.now()) ? row.grant(leaseMs) : "busy";
    },

    async renew(leases, leaseMs) {
      const rows = leases.map((lease) => state.held(lease));
      for (const row of rows) if (row) row.leaseExpiresAt = Date.now() + leaseMs;
      return leases.filter((_, index) => !rows[index]);
    },

    async release(lease) {
      const row = state.held(lease);
      if (row) row.leaseExpiresAt = null;
    },

    isAnyHeld: async () =>
      state.allRows.some((row) => row.record.status === "running" && row.isLeasedAt(Date.now())),
  };
}
